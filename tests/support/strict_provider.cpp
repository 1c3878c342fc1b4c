#include "tests/support/strict_provider.h"

#include "tests/support/shapes.h"

extern "C" {
#include "pgas/transports/ofi_provider.h"
}

#include <cstring>
#include <memory>
#include <rdma/fi_atomic.h>
#include <rdma/fi_rma.h>

namespace
{

constexpr size_t queue_length = 24;
constexpr int cuda_api_permitted = 10; // FI_OPT_CUDA_API_PERMITTED, from libfabric 1.18 on

StrictProvider *provider = nullptr;
ofi_calls real_calls;
std::vector<std::function<ssize_t()>> held;
void *failed_context = nullptr;
int bound_regions = 0;
Dice dice(1);

/** The real table of each type of calls, and the copy that objects are given. */
template <typename Table>
Table real;

template <typename Table>
Table &patch(Table *&table)
{
    static Table copy;

    real<Table> = copy = *table;
    return *(table = &copy);
}

bool demands(int mode)
{
    return (provider->mr_mode & mode) != 0;
}

/* Under FI_MR_PROV_KEY a region's key is its address, from which a peer can work out an offset. */
struct Region {
    fid_mr mr;
    fid_mr *inner;
    iovec range;
    bool bound;
    bool enabled;
};

fi_ops region_calls = {
    sizeof(fi_ops),
    [](fid *mr) {
        const std::unique_ptr<Region> region(reinterpret_cast<Region *>(mr));

        bound_regions -= int(region->bound);
        return fi_close(&region->inner->fid);
    },
    [](fid *mr, fid *to, uint64_t flags) {
        EXPECT_TRUE(demands(FI_MR_ENDPOINT) && to->fclass == FI_CLASS_EP && flags == 0);
        reinterpret_cast<Region *>(mr)->bound = true;
        bound_regions++;
        return 0;
    },
    [](fid *mr, int command, void * /*argument*/) {
        auto *region = reinterpret_cast<Region *>(mr);

        region->enabled = command == FI_ENABLE && region->bound;
        return 0;
    },
};

int register_region(fid *domain, const fi_mr_attr *given, uint64_t flags, fid_mr **made)
{
    fi_mr_attr attributes = *given;
    fid_mr *inner = nullptr;

    if (given->iface == FI_HMEM_CUDA)
        provider->registered_gpu = given->device.cuda;
    if (demands(FI_MR_PROV_KEY))
        attributes.requested_key = uintptr_t(given->mr_iov->iov_base);
    attributes.iface = FI_HMEM_SYSTEM;
    if (const int result = real<fi_ops_mr>.regattr(domain, &attributes, flags, &inner); result != 0)
        return result;

    auto *region = new Region{{}, inner, *given->mr_iov, false, !demands(FI_MR_ENDPOINT)};
    region->mr = {{FI_CLASS_MR, nullptr, &region_calls}, region, attributes.requested_key};
    *made = &region->mr;
    return 0;
}

void check_local(const void *memory, size_t bytes, void *descriptor)
{
    const auto *region = static_cast<const Region *>(descriptor);

    ASSERT_NE(region, nullptr);
    EXPECT_TRUE(region->enabled);
    EXPECT_GE(memory, region->range.iov_base);
    EXPECT_LE(uintptr_t(memory) + bytes, uintptr_t(region->range.iov_base) + region->range.iov_len);
}

/** Uses the context as FI_CONTEXT2 allows, and returns the offset in the peer's region. */
uint64_t accept(void *context, uint64_t flags, uint64_t address, uint64_t key)
{
    EXPECT_EQ(flags, FI_COMPLETION | FI_DELIVERY_COMPLETE); // and so nothing is injected
    std::memset(context, poison, sizeof(fi_context2));
    return demands(FI_MR_VIRT_ADDR) ? address - key : address;
}

template <bool writes>
ssize_t hold(fid_ep *ep, const fi_msg_rma *given, uint64_t flags)
{
    const iovec local = *given->msg_iov;
    fi_rma_iov remote = *given->rma_iov;

    if (held.size() == queue_length)
        return -FI_EAGAIN;
    check_local(local.iov_base, local.iov_len, *given->desc);
    EXPECT_LE(local.iov_len, provider->max_msg);
    remote.addr = accept(given->context, flags, remote.addr, remote.key);
    if (writes && std::exchange(provider->fails_a_write, false)) {
        failed_context = given->context;
        return 0;
    }
    held.emplace_back([=, peer = given->addr, context = given->context] {
        const fi_msg_rma message = {&local, nullptr, 1, peer, &remote, 1, context, 0};

        return (writes ? real<fi_ops_rma>.writemsg : real<fi_ops_rma>.readmsg)(ep, &message, flags);
    });
    return 0;
}

/** It is sent at once, and so overtakes all that is held. */
ssize_t apply(fid_ep *ep, const fi_msg_atomic *given, fi_ioc *old, void **old_descriptor, size_t /*count*/,
              uint64_t flags)
{
    fi_msg_atomic message = *given;
    fi_rma_ioc remote = *given->rma_iov;

    check_local(given->msg_iov->addr, 8, *given->desc);
    check_local(old->addr, 8, *old_descriptor);
    remote.addr = accept(given->context, flags, remote.addr, remote.key);
    message.rma_iov = &remote;
    message.desc = nullptr;
    return real<fi_ops_atomic>.readwritemsg(ep, &message, old, nullptr, 1, flags);
}

ssize_t read_queue(fid_cq *cq, void *entries, size_t count)
{
    if (!held.empty() && dice.one_in(2)) {
        const auto chosen = held.begin() + dice.roll(0, int(held.size()) - 1);
        const ssize_t result = (*chosen)();

        EXPECT_TRUE(result == 0 || result == -FI_EAGAIN) << result;
        provider->reordered += int(result == 0 && chosen != held.begin());
        if (result == 0)
            held.erase(chosen);
    }
    return failed_context != nullptr ? -FI_EAVAIL : real<fi_ops_cq>.read(cq, entries, count);
}

ssize_t read_error(fid_cq *cq, fi_cq_err_entry *entry, uint64_t flags)
{
    if (failed_context == nullptr)
        return real<fi_ops_cq>.readerr(cq, entry, flags);
    entry->op_context = std::exchange(failed_context, nullptr);
    entry->err = FI_EHOSTUNREACH;
    return 1;
}

int open_queue(fid_domain *domain, fi_cq_attr *attributes, fid_cq **cq, void *context)
{
    const int result = real<fi_ops_domain>.cq_open(domain, attributes, cq, context);

    if (result == 0) {
        fi_ops_cq &calls = patch((*cq)->ops);

        calls.read = read_queue;
        calls.readerr = read_error;
    }
    return result;
}

/** What the real provider gave. */
std::shared_ptr<fi_info> undisguised(const fi_info *info)
{
    std::shared_ptr<fi_info> copy(ofi.fi_dupinfo(info), ofi.fi_freeinfo);

    copy->caps &= ~FI_HMEM;
    copy->domain_attr->mr_mode &= ~provider->mr_mode;
    return copy;
}

int open_endpoint(fid_domain *domain, fi_info *info, fid_ep **ep, void *context)
{
    if (const int result = real<fi_ops_domain>.endpoint(domain, undisguised(info).get(), ep, context);
        result != 0)
        return result;

    fi_ops_rma &rma = patch((*ep)->rma);
    rma.writemsg = hold<true>;
    rma.readmsg = hold<false>;
    if (provider->has_atomics)
        patch((*ep)->atomic).readwritemsg = apply;
    patch((*ep)->ops).setopt = [](fid * /*ep*/, int /*level*/, int option, const void *value,
                                  size_t /*bytes*/) {
        EXPECT_TRUE(option == cuda_api_permitted && !*static_cast<const bool *>(value));
        return provider->needs_cuda_calls ? -FI_EOPNOTSUPP : 0;
    };
    patch((*ep)->fid.ops).close = [](fid *own) {
        EXPECT_EQ(bound_regions, 0);
        held.clear();
        return real<fi_ops>.close(own);
    };
    return 0;
}

int open_domain(fid_fabric *fabric, fi_info *info, fid_domain **domain, void *context)
{
    if (const int result = real<fi_ops_fabric>.domain(fabric, undisguised(info).get(), domain, context);
        result != 0)
        return result;

    fi_ops_domain &calls = patch((*domain)->ops);
    calls.cq_open = open_queue;
    calls.endpoint = open_endpoint;
    patch((*domain)->mr).regattr = register_region;
    return 0;
}

int open_fabric(fi_fabric_attr *attributes, fid_fabric **fabric, void *context)
{
    const int result = real_calls.fi_fabric(attributes, fabric, context);

    if (result == 0)
        patch((*fabric)->ops).domain = open_domain;
    return result;
}

bool suits(const fi_info *hints)
{
    const int mr_mode = provider->mr_mode | FI_MR_LOCAL | FI_MR_HMEM;
    const uint64_t lacks = (provider->has_atomics ? 0 : FI_ATOMIC) | (provider->has_hmem ? 0 : FI_HMEM);
    const char *name = hints->fabric_attr->prov_name;

    return (hints->domain_attr->mr_mode & mr_mode) == mr_mode && (hints->mode & FI_CONTEXT2) != 0 &&
           (hints->caps & lacks) == 0 && (name == nullptr || std::strcmp(name, provider->name) == 0);
}

int get_info(uint32_t version, const char *node, const char *service, uint64_t flags, const fi_info *hints,
             fi_info **list)
{
    if (!suits(hints))
        return -FI_ENODATA;

    const std::shared_ptr<fi_info> plain = undisguised(hints);
    std::free(std::exchange(plain->fabric_attr->prov_name, nullptr));

    const int result = real_calls.fi_getinfo(version, node, service, flags, plain.get(), list);
    for (fi_info *info = result == 0 ? *list : nullptr; info != nullptr; info = info->next) {
        info->caps |= hints->caps & FI_HMEM;
        info->domain_attr->mr_mode |= provider->mr_mode;
        info->ep_attr->max_msg_size = provider->max_msg;
    }
    return result;
}

} // namespace

StrictProvider::StrictProvider()
{
    provider = this;
    real_calls = ofi;
    ofi.fi_getinfo = get_info;
    ofi.fi_fabric = open_fabric;
}

StrictProvider::~StrictProvider()
{
    ofi = real_calls;
    provider = nullptr;
}

// NOLINTBEGIN(bugprone-reserved-identifier): the linker chooses these names
extern "C" {
int __real_access(const char *path, int mode);

int __wrap_access(const char *path, int mode)
{
    if (provider == nullptr || std::strncmp(path, "/sys/", 5) != 0)
        return __real_access(path, mode);
    return std::strcmp(path, provider->driver) == 0 ? 0 : -1;
}
}
// NOLINTEND(bugprone-reserved-identifier)
