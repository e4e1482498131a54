/* The little that the pool needs of the system's threads. */
#ifndef TW_BASE_PLATFORM_THREADS_H
#define TW_BASE_PLATFORM_THREADS_H

#include "base/platform/platform.h"

#if defined(_WIN32)
#include <windows.h>

#define TW__THREAD_RESULT DWORD WINAPI
typedef HANDLE tw__thread;

typedef struct tw__signal {
    SRWLOCK lock;
    CONDITION_VARIABLE condition;
} tw__signal;

static inline bool tw__thread_start(tw__thread* thread, LPTHREAD_START_ROUTINE run, void* argument) {
    *thread = CreateThread(NULL, 0, run, argument, 0, NULL);
    return *thread != NULL;
}

static inline void tw__thread_join(tw__thread thread) {
    WaitForSingleObject(thread, INFINITE);
    CloseHandle(thread);
}

static inline void tw__thread_relax(void) {
    YieldProcessor();
}

static inline void tw__signal_init(tw__signal* signal) {
    InitializeSRWLock(&signal->lock);
    InitializeConditionVariable(&signal->condition);
}

static inline void tw__signal_destroy(tw__signal* signal) {
    (void)signal;
}

static inline void tw__signal_wake(tw__signal* signal) {
    AcquireSRWLockExclusive(&signal->lock);
    ReleaseSRWLockExclusive(&signal->lock);
    WakeAllConditionVariable(&signal->condition);
}

static inline void tw__signal_wait_while(tw__signal* signal, tw__atomic* state, int32_t value) {
    AcquireSRWLockExclusive(&signal->lock);
    while (tw__atomic_load(state) == value) {
        SleepConditionVariableSRW(&signal->condition, &signal->lock, INFINITE, 0);
    }
    ReleaseSRWLockExclusive(&signal->lock);
}

#else
#include <pthread.h>

#define TW__THREAD_RESULT void*
typedef pthread_t tw__thread;

typedef struct tw__signal {
    pthread_mutex_t lock;
    pthread_cond_t condition;
} tw__signal;

static inline bool tw__thread_start(tw__thread* thread, void* (*run)(void*), void* argument) {
    return pthread_create(thread, NULL, run, argument) == 0;
}

static inline void tw__thread_join(tw__thread thread) {
    pthread_join(thread, NULL);
}

/* In a spin, this leaves the core to its other hardware thread. */
static inline void tw__thread_relax(void) {
#if defined(TW__X64)
    __builtin_ia32_pause();
#elif defined(TW__ARM64)
    __asm__ volatile("yield");
#endif
}

static inline void tw__signal_init(tw__signal* signal) {
    pthread_mutex_init(&signal->lock, NULL);
    pthread_cond_init(&signal->condition, NULL);
}

static inline void tw__signal_destroy(tw__signal* signal) {
    pthread_cond_destroy(&signal->condition);
    pthread_mutex_destroy(&signal->lock);
}

/* Taking the lock makes sure that a waiter has either seen the new state or is already asleep. */
static inline void tw__signal_wake(tw__signal* signal) {
    pthread_mutex_lock(&signal->lock);
    pthread_mutex_unlock(&signal->lock);
    pthread_cond_broadcast(&signal->condition);
}

static inline void tw__signal_wait_while(tw__signal* signal, tw__atomic* state, int32_t value) {
    pthread_mutex_lock(&signal->lock);
    while (tw__atomic_load(state) == value) {
        pthread_cond_wait(&signal->condition, &signal->lock);
    }
    pthread_mutex_unlock(&signal->lock);
}
#endif

#endif
