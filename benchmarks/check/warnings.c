#include "benchmarks/check/warnings.h"

#include "benchmarks/bench.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static const char prefix[] = "penna: warning: ";

static struct {
    int pipe[2];
    int saved[2]; /* standard output and standard error */
    char line[sizeof prefix + TEXT_BYTES];
    size_t length;
    struct warnings found;
} capture;

bool warnings_have(const struct warnings *list, const char *text)
{
    for (int i = 0; i < list->count; i++)
        if (strcmp(list->texts[i], text) == 0)
            return true;
    return false;
}

void warnings_add(struct warnings *list, const char *text)
{
    if (list->count < MOST_WARNINGS && !warnings_have(list, text))
        snprintf(list->texts[list->count++], TEXT_BYTES, "%.*s", TEXT_BYTES - 1, text);
}

void warnings_begin(void)
{
    fflush(stdout);
    if (capture.pipe[1] == 0) {
        capture.saved[0] = dup(STDOUT_FILENO);
        capture.saved[1] = dup(STDERR_FILENO);
        if (capture.saved[0] < 0 || capture.saved[1] < 0 || pipe(capture.pipe) != 0 ||
            fcntl(capture.pipe[0], F_SETFL, O_NONBLOCK) != 0)
            bench_abort("redirecting the output: %s", strerror(errno));
    }
    capture.found.count = 0;
    dup2(capture.pipe[1], STDOUT_FILENO);
    dup2(capture.pipe[1], STDERR_FILENO);
}

static void take(char character)
{
    if (character != '\n') {
        if (capture.length < sizeof capture.line - 1)
            capture.line[capture.length++] = character;
        return;
    }
    capture.line[capture.length] = '\0';
    capture.length = 0;
    if (strncmp(capture.line, prefix, strlen(prefix)) == 0)
        warnings_add(&capture.found, capture.line + strlen(prefix));
}

void warnings_forward(void)
{
    char text[4096];

    for (ssize_t bytes = 0; (bytes = read(capture.pipe[0], text, sizeof text)) > 0;) {
        dprintf(capture.saved[1], "%.*s", (int)bytes, text);
        for (ssize_t i = 0; i < bytes; i++)
            take(text[i]);
    }
}

void warnings_end(struct warnings *list)
{
    warnings_forward();
    fflush(stdout);
    warnings_forward();
    dup2(capture.saved[0], STDOUT_FILENO);
    dup2(capture.saved[1], STDERR_FILENO);
    for (int i = 0; i < capture.found.count; i++)
        warnings_add(list, capture.found.texts[i]);
}

const char *warnings_find_recent(const char *part)
{
    for (int i = 0; i < capture.found.count; i++)
        if (strstr(capture.found.texts[i], part))
            return capture.found.texts[i];
    return NULL;
}
