/* Preloaded, it makes a node on which FFTW is not installed: open() finds no such library. */
#include <errno.h>
#include <linux/fcntl.h> /* the flags, without the C library's own declaration of open() */
#include <stdarg.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

int open(const char *path, int flags, ...)
{
    va_list arguments;

    if (strstr(path, "/libfftw3")) {
        errno = ENOENT;
        return -1;
    }
    va_start(arguments, flags);
    const int mode = flags & (O_CREAT | __O_TMPFILE) ? va_arg(arguments, int) : 0;
    va_end(arguments);
    return (int)syscall(SYS_openat, AT_FDCWD, path, flags, mode);
}
