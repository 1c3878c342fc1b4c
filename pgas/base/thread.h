/* The library's own threads. */
#ifndef PGAS_BASE_THREAD_H
#define PGAS_BASE_THREAD_H

#include <pthread.h>

/** Starts a thread that takes no signal, so that the solver's stay with its own. Returns 0, or an errno. */
int pgas_spawn(pthread_t *thread, void *(*run)(void *owner), void *owner);

#endif
