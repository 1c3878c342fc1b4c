#include "benchmarks/arguments.h"

#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

const char *const memory_names[] = {"auto", "host", "cuda", NULL};
const char *const type_names[] = {"f32", "f64", "c64", "c128", NULL};
const char *const layout_names[] = {"natural", "contiguous", NULL};
const char *const arrays_names[] = {"heap", "registered", "plain", NULL};
static const char *const wire_names[] = {"f32", "f64", NULL};
static const char *const workload_names[] = {"transpose", "halo", "fft", "all", NULL};

const char arguments_usage[] =
    "usage: mpirun -n N penna-bench COMMAND [OPTION...]\n"
    "\n"
    "  fft          one direction of a 3D FFT; f32 and f64 are real to complex\n"
    "  convolution  forward, a product with an array, and backward, in one call\n"
    "  poisson      a solve that is periodic in x and y, with Neumann walls in a stretched z\n"
    "  tridiagonal  a solve along z of the X pencils, with shared coefficients\n"
    "  transpose    one X-Y-Z-Y-X cycle\n"
    "  pcie         one X-Y transpose from a GPU's memory into a heap in host memory\n"
    "  halo         one update of the X pencils' halos: periodic, corners included\n"
    "  stencil      a seven-point step on a GPU, with that update inside its kernel\n"
    "  scatter      the ghosts of atoms, one in each cell, by index lists in two forwarding pulses\n"
    "  migrate      moving the one in a hundred of such particles that has left its rank\n"
    "  file         writing an HDF5 file, until it is on the disk\n"
    "  tune         the best grid and backends for a --workload; --backend may be a list\n"
    "  pgas         latency and bandwidth of puts, gets and atomics from rank 0, on each route\n"
    "  plan         one rank's peers, puts and memory under pgas, for any --ranks; needs no mpirun\n"
    "  check        try every route and backend of this job, and say what to change\n"
    "  info         what was built, what was found, and why anything was passed over\n"
    "\n"
    "  --dims 512x512x512               or 512, or 512,256,128 (256 on a GPU, 128 on the host)\n"
    "  --ranks 2x2                      rows and columns (chosen by Penna); for plan, or their product\n"
    "  --type f32|f64|c64|c128          (c128 for transforms, transposes and tune; else f64)\n"
    "  --wire f32|f64                   in which numbers go to other ranks (the type's own)\n"
    "  --memory auto|host|cuda          (auto: cuda if every rank has a GPU)\n"
    "  --backend auto|all|NAME          (auto)\n"
    "  --layout natural|contiguous      x fastest, or each pencil's own axis (natural)\n"
    "  --arrays heap|registered|plain   (heap)\n"
    "  --in-place\n"
    "  --dealias                        keep the modes of the 2/3 rule; the full FFT is then fft's peer\n"
    "  --cosine                         an FFT is a cosine one of type II, and the Fourier one is its peer\n"
    "  --open                           all sides are open, for convolution and poisson\n"
    "  --recipe N                       of fft, convolution or poisson, as tune gives it\n"
    "  --width N                        of a halo, or of scatter's ghosts (1)\n"
    "  --haloed                         pcie's output has a halo of that width\n"
    "  --fields N                       in each call (1)\n"
    "  --samples N                      of which the median is taken (11)\n"
    "  --folder PATH                    where file works, in a folder of its own that it removes (.)\n"
    "  --serial                         rank 0 does the writing\n"
    "  --link N                         GB/s out of each rank, for plan (25)\n"
    "  --node-size N                    consecutive ranks on each node, for plan (1)\n"
    "  --deadline N                     seconds that check waits for a silent rank (10)\n"
    "  --alone                          time no limit or peer beside Penna\n"
    "  --explain                        print rank 0's steps in the timed plan (to stderr with --json)\n"
    "  --json                           one object a line\n"
    "  --version\n"
    "\n"
    "For tune:\n"
    "  --workload transpose|halo|fft|all  (transpose); for plan too (all)\n"
    "  --trials N                       of a candidate that may win (11)\n"
    "  --exhaustive                     time every candidate in full\n"
    "  --compare                        tune, then do that, and say how the two compare\n"
    "  --no-cache\n";

/** Reads up to @p most positive numbers, with x or a comma between them. Returns how many, or 0. In a list
 * none may begin with 0, since 1,024 could be one number or two. */
static int parse_numbers(const char *text, int64_t numbers[], int most, int64_t largest)
{
    for (int count = 0; count < most && isdigit((unsigned char)*text) && (most == 1 || *text != '0');
         count++) {
        char *end = NULL;

        errno = 0;
        numbers[count] = strtoll(text, &end, 10);
        if (errno != 0 || numbers[count] < 1 || numbers[count] > largest)
            break;
        if (*end == '\0')
            return count + 1;
        if (!strchr("xX,", *end))
            break;
        text = end + 1;
    }
    return 0;
}

/** One number is a cube, and two are a plane. */
static bool parse_dims(const char *text, int64_t dims[3])
{
    const int count = parse_numbers(text, dims, 3, INT64_MAX);

    if (count == 1)
        dims[1] = dims[2] = dims[0];
    if (count == 2)
        dims[2] = 1;
    return count > 0;
}

static bool parse_choice(const char *text, const char *const names[], int *choice)
{
    for (*choice = 0; names[*choice]; ++*choice)
        if (strcasecmp(text, names[*choice]) == 0)
            return true;
    return false;
}

static bool *find_flag(const char *name, struct arguments *arguments)
{
    const struct {
        const char *name;
        bool *flag;
    } flags[] = {
        {"--in-place", &arguments->in_place},
        {"--dealias", &arguments->dealias},
        {"--cosine", &arguments->cosine},
        {"--haloed", &arguments->haloed},
        {"--open", &arguments->open},
        {"--serial", &arguments->serial},
        {"--alone", &arguments->alone},
        {"--explain", &arguments->explain},
        {"--json", &arguments->json},
        {"--help", &arguments->help},
        {"-h", &arguments->help},
        {"--version", &arguments->version},
        {"--exhaustive", &arguments->exhaustive},
        {"--compare", &arguments->compare},
        {"--no-cache", &arguments->no_cache},
    };

    for (size_t i = 0; i < sizeof flags / sizeof *flags; i++)
        if (strcmp(name, flags[i].name) == 0)
            return flags[i].flag;
    return NULL;
}

/** What the option @p name takes, or NULL if there is no such option. Sets @p valid. */
static const char *parse_option(const char *name, const char *value, struct arguments *arguments, bool *valid)
{
    const struct {
        const char *name;
        const char *takes;
        const char *const *choices;
        int *choice;
        int64_t *numbers;
        int count;
    } options[] = {
        {"--type", "f32, f64, c64 or c128", type_names, &arguments->type, NULL, 0},
        {"--wire", "f32 or f64", wire_names, &arguments->wire, NULL, 0},
        {"--memory", "auto, host or cuda", memory_names, &arguments->memory, NULL, 0},
        {"--layout", "natural or contiguous", layout_names, &arguments->layout, NULL, 0},
        {"--arrays", "heap, registered or plain", arrays_names, &arguments->arrays, NULL, 0},
        {"--workload", "transpose, halo, fft or all", workload_names, &arguments->workload, NULL, 0},
        {"--trials", "a positive number", NULL, NULL, &arguments->trials, 1},
        {"--recipe", "0 or a positive number", NULL, NULL, &arguments->recipe, 1},
        {"--fields", "a positive number", NULL, NULL, &arguments->fields, 1},
        {"--width", "a positive number", NULL, NULL, &arguments->width, 1},
        {"--link", "a whole number of GB/s", NULL, NULL, &arguments->link, 1},
        {"--node-size", "a positive number", NULL, NULL, &arguments->node_size, 1},
        {"--deadline", "a whole number of seconds", NULL, NULL, &arguments->deadline, 1},
        {"--samples", "a positive number", NULL, NULL, &arguments->samples, 1},
    };

    if (strcmp(name, "--dims") == 0) {
        *valid = parse_dims(value, arguments->dims);
        return "sizes such as 512, 512x256x128 or 512,256,128, with no leading zero or separator of "
               "thousands";
    }
    if (strcmp(name, "--ranks") == 0) {
        arguments->ranks[1] = 0;
        *valid = parse_numbers(value, arguments->ranks, 2, 1 << 24) > 0;
        return "rows and columns, such as 2x2";
    }
    if (strcmp(name, "--recipe") == 0 && strcmp(value, "0") == 0) {
        arguments->recipe = 0;
        *valid = true;
        return "";
    }
    if (strcmp(name, "--folder") == 0) {
        arguments->folder = value;
        *valid = *value != '\0';
        return "a path";
    }
    if (strcmp(name, "--backend") == 0) {
        *valid = *value != '\0' && strlen(value) < sizeof arguments->backend;
        for (size_t i = 0; *valid && i <= strlen(value); i++)
            arguments->backend[i] = (char)tolower((unsigned char)value[i]);
        return "auto, all or a backend's name";
    }
    for (size_t i = 0; i < sizeof options / sizeof *options; i++) {
        if (strcmp(name, options[i].name) != 0)
            continue;
        *valid = options[i].choices ? parse_choice(value, options[i].choices, options[i].choice)
                                    : parse_numbers(value, options[i].numbers, options[i].count, 1 << 24) ==
                                          options[i].count;
        return options[i].takes;
    }
    return NULL;
}

static bool is_among(const char *word, const char *words)
{
    const size_t length = strlen(word);

    for (const char *at = words; *at; at += strcspn(at, " "), at += strspn(at, " "))
        if (strcspn(at, " ") == length && strncmp(at, word, length) == 0)
            return true;
    return false;
}

/** NULL, or why an option does not go with the command. */
static const char *find_misfit(const struct arguments *arguments)
{
    const bool fft = strcmp(arguments->command, "fft") == 0;
    const bool convolution = strcmp(arguments->command, "convolution") == 0;
    const bool poisson = strcmp(arguments->command, "poisson") == 0;
    const bool moves =
        strcmp(arguments->command, "transpose") == 0 || strcmp(arguments->command, "halo") == 0;
    const bool pcie = strcmp(arguments->command, "pcie") == 0;
    const bool plan = strcmp(arguments->command, "plan") == 0;

    if (arguments->node_size && !plan)
        return "--node-size is only for plan; PENNA_NODE_SIZE divides the ranks of a run";
    if (arguments->ranks[0] && !arguments->ranks[1] && !plan)
        return "--ranks takes rows and columns, such as 2x2";
    if (arguments->haloed && !pcie)
        return "--haloed is only for pcie";
    if (pcie && (arguments->in_place || arguments->arrays != ARRAYS_HEAP))
        return "pcie chooses its own arrays, and takes neither --arrays nor --in-place";
    if (arguments->cosine && !fft)
        return "--cosine is only for fft";
    if (arguments->dealias && !fft && !convolution)
        return "--dealias is only for fft and convolution";
    if (arguments->open && ((!convolution && !poisson) || arguments->dealias))
        return "--open is only for convolution and poisson, without --dealias";
    if (arguments->explain &&
        !is_among(arguments->command, "fft convolution poisson tridiagonal transpose halo scatter"))
        return "--explain is only for fft, convolution, poisson, tridiagonal, transpose, halo and scatter";
    if (arguments->wire >= 0 && !fft && !convolution && !moves && !plan &&
        strcmp(arguments->command, "tune") != 0)
        return "--wire is only for fft, convolution, transpose, halo, tune and plan";
    return NULL;
}

/** Notes the option @p name if the command has no use for it. Scripts may pass one all the same, so it is no
 * error. */
static void note_if_ignored(const char *name, struct arguments *arguments)
{
    static const char *const uses[][2] = {
        {"--dims --ranks --type",
         "fft convolution poisson tridiagonal transpose pcie halo stencil scatter migrate file tune plan"},
        {"--layout --fields", "fft convolution tridiagonal transpose pcie halo file tune plan"},
        {"--backend", "fft convolution poisson tridiagonal transpose pcie halo stencil scatter tune check"},
        {"--arrays", "fft convolution poisson tridiagonal transpose pcie halo stencil scatter file tune"},
        {"--in-place", "fft convolution transpose tune plan"},
        {"--recipe", "fft convolution poisson tune"},
        {"--width", "pcie halo scatter tune plan"},
        {"--samples",
         "fft convolution poisson tridiagonal transpose pcie halo stencil scatter migrate file pgas"},
        {"--alone", "fft convolution poisson tridiagonal transpose pcie halo stencil scatter migrate file"},
        {"--folder --serial", "file"},
        {"--link", "plan"},
        {"--deadline", "check"},
        {"--workload", "tune plan"},
        {"--trials --exhaustive --compare --no-cache", "tune"},
    };
    const size_t used = strlen(arguments->ignored);

    for (size_t i = 0; i < sizeof uses / sizeof *uses; i++)
        if (is_among(name, uses[i][0]) && !is_among(arguments->command, uses[i][1]))
            snprintf(arguments->ignored + used, sizeof arguments->ignored - used, " %s", name);
}

bool arguments_parse(int count, char *const words[], struct arguments *arguments, char *error, size_t bytes)
{
    *arguments = (struct arguments){.backend = "auto",
                                    .folder = ".",
                                    .type = -1,
                                    .wire = -1,
                                    .workload = -1,
                                    .fields = 1,
                                    .width = 1,
                                    .samples = 11,
                                    .deadline = 10,
                                    .link = 25};
    for (int i = 1; i < count; i++) {
        const char *equals = strchr(words[i], '=');
        bool *flag = find_flag(words[i], arguments);
        bool valid = false;
        char name[64];

        if (flag) {
            *flag = true;
            continue;
        }
        if (words[i][0] != '-' && !arguments->command) {
            arguments->command = words[i];
            continue;
        }
        snprintf(name, sizeof name, "%.*s", (int)strcspn(words[i], "="), words[i]);
        const char *value = equals ? equals + 1 : "";
        if (!equals && i + 1 < count)
            value = words[++i];
        const char *takes = parse_option(name, value, arguments, &valid);
        if (!takes)
            snprintf(error, bytes, "%s is not an option", name);
        else if (!valid)
            snprintf(error, bytes, "%s is \"%s\", and takes %s", name, value, takes);
        if (!valid)
            return false;
    }
    for (int i = 1; i < count && arguments->command; i++) {
        char name[64];

        snprintf(name, sizeof name, "%.*s", (int)strcspn(words[i], "="), words[i]);
        note_if_ignored(name, arguments);
    }

    const char *misfit = arguments->command ? find_misfit(arguments) : NULL;
    if (misfit)
        snprintf(error, bytes, "%s", misfit);
    return !misfit;
}
