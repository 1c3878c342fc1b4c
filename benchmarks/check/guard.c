/* MPI_THREAD_MULTIPLE would allow a thread to be left inside MPI. But at that level Open MPI passes over a
 * UCX that was built without threads, and MPI's route would not be the solver's. */
#include "benchmarks/check/guard.h"

#include "benchmarks/bench.h"
#include "pgas/base/arithmetic.h"

#include <dlfcn.h>
#include <execinfo.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <string.h>
#include <unistd.h>

/* A thread that polls MPI is outside it for a part of the time, so it is signalled repeatedly. */
enum { POLLS_A_SECOND = 200, MOST_SIGNALS = 2 * POLLS_A_SECOND };

/* The innermost frames of a stack are those of the signal handler. */
enum { HANDLER_FRAMES = 2 };

static struct {
    void (*function)(void *);
    void *argument;
    const char *_Atomic step;
    atomic_int steps;
    atomic_bool returned;
    atomic_bool stopped;
    const char *_Atomic library;
    const void *mpi; /* the addresses at which these libraries are loaded */
    const void *penna;
    const void *libc;
} guard;

static Dl_info library_at(const void *address)
{
    Dl_info info = {0};

    return dladdr(address, &info) ? info : (Dl_info){0};
}

static const void *library_of(const char *symbol)
{
    return library_at(dlsym(RTLD_DEFAULT, symbol)).dli_fbase;
}

/** Reads this thread's stack from the outermost frame in. Also true if it cannot tell: MPI is linked
 * statically, or the stack does not unwind as far as this program. */
static bool is_inside_mpi(void)
{
    void *frames[256];
    const void *program = library_at(&guard).dli_fbase;
    int i = backtrace(frames, PGAS_COUNT(frames)) - 1;

    while (i > 0 && library_at(frames[i]).dli_fbase != program)
        i--;

    bool inside = !guard.mpi || i <= HANDLER_FRAMES;
    while (i > 0 &&
           (library_at(frames[i]).dli_fbase == program || library_at(frames[i]).dli_fbase == guard.penna))
        i--;
    guard.library =
        i > 0 && library_at(frames[i]).dli_fbase != guard.libc ? library_at(frames[i]).dli_fname : NULL;
    for (; i > 0; i--)
        inside |= library_at(frames[i]).dli_fbase == guard.mpi;
    return inside;
}

static void stop_unless_inside_mpi(int number)
{
    (void)number;
    if (guard.returned || is_inside_mpi())
        return;
    guard.stopped = true;
    for (;;)
        pause();
}

static void sleep_briefly(void)
{
    usleep(1000000 / POLLS_A_SECOND);
    warnings_forward();
}

static void stop(pthread_t thread)
{
    const struct sigaction action = {.sa_handler = stop_unless_inside_mpi, .sa_flags = SA_RESTART};

    sigaction(SIGRTMAX - 1, &action, NULL);
    for (int i = 0; i < MOST_SIGNALS && !guard.stopped && !guard.returned; i++) {
        pthread_kill(thread, SIGRTMAX - 1);
        sleep_briefly();
    }
}

static void *run(void *unused)
{
    guard.function(guard.argument);
    guard.returned = true;
    return unused;
}

enum guard_result guard_run(void (*function)(void *), void *argument, double seconds,
                            struct warnings *warnings)
{
    pthread_t thread;

    backtrace(&(void *){NULL}, 1); /* its first call loads libgcc, which a signal handler must not */
    guard.mpi = library_of("PMPI_Init");
    guard.penna = library_of("penna_version");
    guard.libc = library_of("gnu_get_libc_version");
    guard.library = NULL;
    guard.function = function;
    guard.argument = argument;
    guard.returned = guard.stopped = false;
    guard_step("starting");
    warnings_begin();

    const int error = pthread_create(&thread, NULL, run, NULL);
    if (error != 0) {
        warnings_end(warnings);
        bench_abort("pthread_create: %s", strerror(error));
    }
    for (int polls = 0, steps = 0; !guard.returned && polls < seconds * POLLS_A_SECOND; polls++) {
        polls = steps == guard.steps ? polls : 0;
        steps = guard.steps;
        sleep_briefly();
    }
    stop(thread);
    warnings_end(warnings);
    if (!guard.returned)
        return guard.stopped ? GUARD_STOPPED : GUARD_LOST;
    pthread_join(thread, NULL);
    return GUARD_RETURNED;
}

void guard_step(const char *name)
{
    guard.step = name;
    guard.steps++;
}

const char *guard_last_step(void)
{
    return guard.step;
}

const char *guard_last_library(void)
{
    const char *slash = guard.library ? strrchr(guard.library, '/') : NULL;

    return slash ? slash + 1 : guard.library;
}
