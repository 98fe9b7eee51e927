/* Calls the register library as its arguments say, and prints each result. A word is VERB[:A[:B]]. */
#define _GNU_SOURCE
#include <dirent.h>
#include <dlfcn.h>
#include <inttypes.h>
#include <pthread.h>
#include <rocprofiler-register/rocprofiler-register.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "table.h"

#define say(...) dprintf(1, __VA_ARGS__)
#define offer rocprofiler_register_library_api_table

typedef rocprofiler_register_error_code_t code_t;
code_t rocprofiler_register_invoke_all_registrations(void);
code_t rocprofiler_register_invoke_nonpropagated_registrations(void);
code_t rocprofiler_register_attach(const char *, const char *);
code_t rocprofiler_register_detach(void);

#ifdef TOOL
void *rocprofiler_configure(void) { return 0; }
#endif

static void obey(char *word);

static struct table plain;
static struct table *next_table = &plain;
static rocprofiler_register_import_func_t import;
static void *opened;

static void register_api(const char *name) {
    void *tables[3] = {next_table, &plain, &plain};
    next_table = &plain;
    rocprofiler_register_library_indentifier_t id = {99};
    code_t code = offer(name, import, 60400, tables, strcmp(name, "roctx") ? 1 : 3, &id);
    /* The array was only lent. */
    explicit_bzero(tables, sizeof tables);
    say("%s: %d id %" PRIu64 "\n", name, code, id.handle);
}

static char *inner_word;

static int obey_inner_word(void) {
    obey(inner_word);
    return 0;
}

static int refuse_once(void) {
    static int calls;
    return calls++ == 0;
}

static atomic_int inside, overlaps;

static int linger(void) {
    overlaps += inside++ != 0;
    usleep(200);
    inside--;
    return 0;
}

static void *register_each_api(void *start) {
    static const char *names[] = {"hsa", "hip", "roctx", "hip_compiler", "rccl", "rocdecode", "rocjpeg"};
    static struct table lingering = {linger};
    pthread_barrier_wait(start);
    for (int api = 0; api < 7; api++) {
        void *table = &lingering;
        rocprofiler_register_library_indentifier_t id = {99};
        code_t code = offer(names[api], NULL, 1, &table, 1, &id);
        say("raced: %d id %" PRIu64 "\n", code, id.handle);
    }
    return NULL;
}

static void race(void) {
    pthread_t threads[10];
    pthread_barrier_t start;
    pthread_barrier_init(&start, NULL, 10);
    for (int i = 0; i < 10; i++) pthread_create(&threads[i], NULL, register_each_api, &start);
    for (int i = 0; i < 10; i++) pthread_join(threads[i], NULL);
    say("overlaps: %d\n", overlaps);
}

static void *obey_on_thread(void *word) {
    obey(word);
    return NULL;
}

static void obey_in_child(char *word) {
    pid_t child = fork();
    if (child == 0) {
        obey(word);
        _exit(0);
    }
    int status = -1;
    if (waitpid(child, &status, 0) != child || status != 0) exit(1);
}

static void pass_bad_arguments(void) {
    void *table = &plain, *no_table = NULL;
    rocprofiler_register_library_indentifier_t id;
    say("no tables: %d\n", offer("hip", NULL, 1, &table, 0, &id));
    say("absurd count: %d\n", offer("hip", NULL, 1, &table, UINT64_MAX, &id));
    say("unknown name: %d\n", offer("HIP", NULL, 1, &table, 1, &id));
    say("null name: %d\n", offer(NULL, NULL, 1, &table, 1, &id));
    say("null array: %d\n", offer("hip", NULL, 1, NULL, 1, &id));
    say("null table: %d\n", offer("hip", NULL, 1, &no_table, 1, &id));
    say("null id: %d\n", offer("hip", NULL, 1, &table, 1, NULL));
    say("null callback: %d\n", rocprofiler_register_iterate_registration_info(NULL, NULL));
}

static int print_info(rocprofiler_register_registration_info_t *info, void *last) {
    if (info->size != sizeof *info) exit(1);
    say("listed %s v%u x%" PRIu64 "\n", info->common_name, info->lib_version, info->api_table_length);
    return last && strcmp(info->common_name, last) == 0;
}

static int count_threads(void) {
    int entries = 0;
    DIR *tasks = opendir("/proc/self/task");
    while (readdir(tasks)) entries++;
    closedir(tasks);
    return entries - 2;
}

static void *loaded(void *address) {
    if (address) return address;
    fprintf(stderr, "%s\n", dlerror());
    exit(1);
}

static void obey(char *word) {
    static struct table reentering = {obey_inner_word}, refusing = {refuse_once};
    char *rest = word;
    const char *verb = strsep(&rest, ":");
#define ON(name) else if (strcmp(verb, name) == 0)
    if (!*verb) exit(2);
    ON("register") register_api(rest);
    ON("invoke-all") say("invoke-all: %d\n", rocprofiler_register_invoke_all_registrations());
    ON("invoke-new") say("invoke-new: %d\n", rocprofiler_register_invoke_nonpropagated_registrations());
    ON("list") say("list: %d\n", rocprofiler_register_iterate_registration_info(print_info, rest));
    ON("describe") say("%s\n", rocprofiler_register_error_string((code_t)atoi(rest)));
    ON("attach") say("attach: %d\n", rocprofiler_register_attach(NULL, NULL));
    ON("detach") say("detach: %d\n", rocprofiler_register_detach());
    ON("bad-arguments") pass_bad_arguments();
    ON("race") race();
    ON("threads") say("threads: %d\n", count_threads());
    ON("dlerror") say("dlerror: %s\n", dlerror() ? "set" : "clear");
    ON("open") opened = loaded(dlopen(rest, RTLD_LAZY | RTLD_LOCAL));
    ON("open-globally") opened = loaded(dlopen(rest, RTLD_LAZY | RTLD_GLOBAL));
    ON("close") dlclose(opened);
    ON("setenv") putenv(rest);
    ON("chdir") { if (chdir(rest) != 0) exit(1); }
    /* These shape the next registration. */
    ON("import") import = (rocprofiler_register_import_func_t)loaded(dlsym(opened, rest));
    ON("import-own") import = (rocprofiler_register_import_func_t)(void *)count_threads;
    ON("import-wild") import = (rocprofiler_register_import_func_t)(uintptr_t)16;
    ON("table") next_table = loaded(dlsym(opened, rest));
    ON("refuse") next_table = &refusing;
    ON("inside") { next_table = &reentering; inner_word = rest; }
    /* These say where the rest of the word is obeyed. */
    ON("child") obey_in_child(rest);
    ON("thread") {
        pthread_t thread;
        pthread_create(&thread, NULL, obey_on_thread, rest);
        pthread_join(thread, NULL);
    }
    else exit(2);
}

int main(int count, char **words) {
    for (int i = 1; i < count; i++) obey(words[i]);
    return 0;
}
