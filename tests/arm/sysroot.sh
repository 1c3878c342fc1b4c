#!/usr/bin/env bash
# Unpacks MPICH and the compilers' run-time libraries for arm64, from the system's apt sources. It installs nothing, and
# keeps apt's state apart from the system's.
#
# usage: sysroot.sh FOLDER
set -euo pipefail

sysroot=$1
state=$sysroot/apt
rm -rf "$state"
mkdir -p "$state"/{lists,archives}/partial "$sysroot"/usr/lib
ln -sfn usr/lib "$sysroot/lib"
touch "$state/status"
cat >"$state/config" <<END
#clear APT::Architectures;
#clear APT::Update;
APT::Architecture "arm64";
APT::Sandbox::User "$(id -un)";
Acquire::Retries "1";
Acquire::http::Timeout "15";
Dir::State "$state";
Dir::State::status "$state/status";
Dir::Cache "$state";
END
apt=(apt-get -qq --config-file "$state/config")

"${apt[@]}" update || true # a source that has nothing for arm64 fails it, and need not matter
"${apt[@]}" install --download-only --no-install-recommends mpich libgomp1 libstdc++6 >/dev/null
(cd "$state/archives" && "${apt[@]}" download libmpich-dev) # without the compilers that it depends on
for package in "$state"/archives/*.deb; do
    dpkg-deb --fsys-tarfile "$package" | tar -x --keep-directory-symlink --no-same-owner -C "$sysroot"
done
rm -r "$state"

# mpiexec starts its proxy from its own folder, and the kernel cannot run an Arm program.
proxy=$sysroot/usr/bin/hydra_pmi_proxy
mv "$proxy" "$proxy.aarch64"
cat >"$proxy" <<'END'
#!/bin/sh
exec qemu-aarch64 "$0.aarch64" "$@"
END
chmod +x "$proxy"
touch "$sysroot/complete"
