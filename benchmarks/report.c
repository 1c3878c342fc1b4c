#include "benchmarks/report.h"

#include <math.h>
#include <stdio.h>

static const char *const route_names[] = {"none", "direct", "staged", "messages"};

void print_json_string(const char *text)
{
    putchar('"');
    for (; *text; text++) {
        if ((unsigned char)*text < ' ' || *text == '"' || *text == '\\')
            printf("\\u%04x", (unsigned)*text);
        else
            putchar(*text);
    }
    putchar('"');
}

static void print_json_number(const char *key, double value)
{
    if (value > 0 && isfinite(value))
        printf(", \"%s\": %.6g", key, value);
}

static void print_json(const struct bench *bench, const penna_plan_info *plan, const struct result *result)
{
    const struct arguments *arguments = &bench->arguments;
    const penna_grid_info *grid = &bench->grid_info;

    printf(
        "{\"op\": \"%s\", \"dims\": [%lld, %lld, %lld], \"ranks\": [%d, %d], \"type\": \"%s\", "
        "\"backend\": \"%s\", \"memory\": \"%s\", \"layout\": \"%s\", \"arrays\": \"%s\", \"in_place\": %s, "
        "\"fields\": %d, \"route\": \"%s\", \"workspace_bytes\": %lld, \"message_bytes\": %lld",
        arguments->command, (long long)grid->dims[0], (long long)grid->dims[1], (long long)grid->dims[2],
        grid->ranks[0], grid->ranks[1], type_names[arguments->type], plan->backend, bench->machine->name,
        layout_names[arguments->layout], arrays_names[arguments->arrays],
        arguments->in_place ? "true" : "false", bench->fields, route_names[plan->route],
        (long long)plan->workspace_bytes, (long long)plan->message_bytes);
    print_json_number("threads", bench->threads);
    if (bench->wire)
        printf(", \"wire\": \"%s\"", type_names[arguments->wire]);
    if (arguments->cosine)
        printf(", \"cosine\": true");
    if (arguments->dealias)
        printf(", \"dealias\": true");
    if (arguments->open)
        printf(", \"open\": true");
    print_json_number("width", (double)result->width);
    print_json_number("error", result->error);
    if (!result->verified) {
        printf(", \"seconds\": null, \"verified\": false}\n");
        return;
    }
    print_json_number("seconds", result->seconds);
    print_json_number("gflops", result->flops / result->seconds / 1e9);
    print_json_number("gbytes_per_second", result->bytes / result->seconds / 1e9);
    if (result->limit.name) {
        printf(", \"limit\": \"%s\"", result->limit.name);
        print_json_number("limit_seconds", result->limit.seconds);
        print_json_number("ratio", result->seconds / result->limit.seconds);
    }
    if (result->peer.name) {
        printf(", \"peer\": \"%s\"", result->peer.name);
        print_json_number("peer_seconds", result->peer.seconds);
        print_json_number("speedup", result->peer.seconds / result->seconds);
    }
    if (result->set_up.name)
        print_json_number("set_up_seconds", result->set_up.seconds);
    printf(", \"verified\": true}\n");
}

void print_time(double seconds, int width)
{
    if (seconds < 1e-3)
        printf("%*.1f us", width, seconds * 1e6);
    else
        printf("%*.2f ms", width, seconds * 1e3);
}

static void print_heading(const struct bench *bench, int64_t width)
{
    const struct arguments *arguments = &bench->arguments;
    const penna_grid_info *grid = &bench->grid_info;

    printf("%s of %lldx%lldx%lld %s on %dx%d ranks", arguments->command, (long long)grid->dims[0],
           (long long)grid->dims[1], (long long)grid->dims[2], type_names[arguments->type], grid->ranks[0],
           grid->ranks[1]);
    if (bench->threads > 0)
        printf(" with %d thread%s", bench->threads, bench->threads == 1 ? "" : "s");
    printf(": %s memory, %s layout, %s arrays, %d field%s%s", bench->machine->name,
           layout_names[arguments->layout], arrays_names[arguments->arrays], bench->fields,
           bench->fields == 1 ? "" : "s", arguments->in_place ? ", in place" : "");
    if (bench->wire)
        printf(", %s on the wire", type_names[arguments->wire]);
    if (arguments->cosine)
        printf(", cosine");
    if (arguments->dealias)
        printf(", dealiased");
    if (arguments->open)
        printf(", open");
    if (width > 0)
        printf(", width %lld", (long long)width);
    printf("\n%-14s %-9s %-9s %13s %11s %16s   %s\n", "backend", "answer", "route", "workspace", "time",
           "rate", "in the same run");
}

static void print_row(const penna_plan_info *plan, const struct result *result)
{
    printf("%-14s %-9s %-9s %9.1f MiB ", plan->backend, result->verified ? "verified" : "WRONG",
           route_names[plan->route], (double)(plan->workspace_bytes + plan->message_bytes) / (1 << 20));
    if (result->verified) {
        print_time(result->seconds, 8);
        printf(" %8.1f %-7s", (result->flops > 0 ? result->flops : result->bytes) / result->seconds / 1e9,
               result->flops > 0 ? "GFLOP/s" : "GB/s");
    }
    if (result->limit.name) {
        printf("   %.2fx the time of %s (", result->seconds / result->limit.seconds, result->limit.name);
        print_time(result->limit.seconds, 0);
        printf(")");
    }
    if (result->peer.name) {
        printf("   %.2fx as fast as %s (", result->peer.seconds / result->seconds, result->peer.name);
        print_time(result->peer.seconds, 0);
        printf(")");
    }
    if (result->set_up.name) {
        printf("   %s takes ", result->set_up.name);
        print_time(result->set_up.seconds, 0);
    }
    printf("\n");
}

void report(const struct bench *bench, const penna_plan *plan, const struct result *result)
{
    static bool headed;
    penna_plan_info info = {.size = sizeof info, .backend = "none"};

    if (bench->rank != 0)
        return;
    if (plan)
        must(penna_plan_query(plan, &info));
    if (!bench->arguments.json && !headed)
        print_heading(bench, result->width);
    headed = true;
    if (bench->arguments.json)
        print_json(bench, &info, result);
    else
        print_row(&info, result);
    fflush(stdout);
}

void report_steps(const struct bench *bench, penna_plan *plan)
{
    const char *text = NULL;

    if (bench->rank != 0 || !bench->arguments.explain)
        return;
    must(penna_plan_explain(plan, &text));
    fprintf(bench->arguments.json ? stderr : stdout, "\n%s", text);
}
