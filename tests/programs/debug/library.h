// Loads a librocm-dbgapi, and prints its answers in a form that is the same for any correct one.
// A line that starts with "own" is about behaviour in which wavetap's differs on purpose.
#pragma once

#include <amd-dbgapi/amd-dbgapi.h>
#include <dlfcn.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef amd_dbgapi_status_t status_t;
#define OK AMD_DBGAPI_STATUS_SUCCESS
#define COUNT(array) (sizeof(array) / sizeof *(array))
#define NO_SUCH_ID {0x7fffffff7fff}

static void *library;
static amd_dbgapi_process_id_t process;
static amd_dbgapi_architecture_id_t architecture;

__attribute__((noreturn, format(printf, 1, 2))) static void fail(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    exit(1);
}

static void *symbol(const char *name) {
    void *address = dlsym(library, name);
    if (!address) fail("%s", dlerror());
    return address;
}

#define FUNCTION(name) ((__typeof__(&amd_dbgapi_##name))symbol("amd_dbgapi_" #name))
#define CALL(name, ...) FUNCTION(name)(__VA_ARGS__)

static const char *word(status_t status) {
    static const char *const words[] = {"SUCCESS",
                                        "ERROR",
                                        "FATAL",
                                        "NOT_IMPLEMENTED",
                                        "NOT_AVAILABLE",
                                        "NOT_SUPPORTED",
                                        "INVALID_ARGUMENT",
                                        "INCOMPATIBLE",
                                        "ALREADY_INITIALIZED",
                                        "NOT_INITIALIZED",
                                        "RESTRICTION",
                                        "ALREADY_ATTACHED",
                                        "INVALID_ARCHITECTURE",
                                        "ILLEGAL_INSTRUCTION",
                                        "INVALID_CODE_OBJECT",
                                        "INVALID_MACHINE",
                                        "INVALID_PROCESS",
                                        "PROCESS_EXITED",
                                        "INVALID_AGENT",
                                        "INVALID_QUEUE",
                                        "INVALID_DISPATCH",
                                        "INVALID_WAVE",
                                        "WAVE_NOT_STOPPED",
                                        "WAVE_STOPPED",
                                        "OUTSTANDING_STOP",
                                        "NOT_RESUMABLE",
                                        "INVALID_DISPLACED_STEP",
                                        "NO_STEP_BUFFER",
                                        "DISPLACED_STEP_ACTIVE",
                                        "RESUME_DISPLACED_STEP",
                                        "INVALID_WATCHPOINT",
                                        "NO_WATCHPOINT",
                                        "INVALID_REGISTER_CLASS",
                                        "INVALID_REGISTER",
                                        "INVALID_LANE",
                                        "INVALID_ADDRESS_CLASS",
                                        "INVALID_ADDRESS_SPACE",
                                        "MEMORY_ACCESS",
                                        "INVALID_CONVERSION",
                                        "INVALID_EVENT",
                                        "INVALID_BREAKPOINT",
                                        "CLIENT_CALLBACK",
                                        "INVALID_CLIENT_PROCESS",
                                        "SYMBOL_NOT_FOUND",
                                        "REGISTER_NOT_AVAILABLE",
                                        "INVALID_WORKGROUP",
                                        "INCOMPATIBLE_STATE",
                                        "FROZEN",
                                        "ALREADY_FROZEN",
                                        "NOT_FROZEN"};
    return (size_t)-status < COUNT(words) ? words[-status] : "?";
}

// Prints a call's status under a label.
#define SHOW(label, name, ...) printf("%s %s: %s\n", #name, label, word(CALL(name, __VA_ARGS__)))

#define MUST(name, ...)                                                                   \
    do {                                                                                  \
        status_t must = CALL(name, __VA_ARGS__);                                          \
        if (must != OK) fail("%s:%d: %s gave %s", __FILE__, __LINE__, #name, word(must)); \
    } while (0)

// The answer to a query whose type is `type`.
#define ASK(type, name, id, query)                                           \
    ({                                                                       \
        type asked;                                                          \
        MUST(name##_get_info, id, AMD_DBGAPI_##query, sizeof asked, &asked); \
        asked;                                                               \
    })

// Every id is one integer, so one signature serves all the queries, and one all the lists.
typedef status_t info_function(uint64_t id, unsigned query, size_t size, void *value);
typedef status_t list_function(uint64_t id, size_t *count, uint64_t **ids, amd_dbgapi_changed_t *changed);

struct list {
    size_t count;
    uint64_t *ids;
};

static void *symbol_named(const char *format, const char *part) {
    char name[80];
    snprintf(name, sizeof name, format, part);
    return symbol(name);
}

static int by_value(const void *left, const void *right) {
    return *(const uint64_t *)left > *(const uint64_t *)right ? 1 : -1;
}

// `kind` is such as "process_wave" or "architecture_register". The memory is never freed.
static struct list list_of(const char *kind, uint64_t owner) {
    struct list list;
    status_t status =
        ((list_function *)symbol_named("amd_dbgapi_%s_list", kind))(owner, &list.count, &list.ids, NULL);
    if (status != OK) fail("the list of %s gave %s", kind, word(status));
    // Only registers come in an order that the interface promises.
    if (list.count && strcmp(strrchr(kind, '_'), "_register"))
        qsort(list.ids, list.count, sizeof *list.ids, by_value);
    return list;
}

// Prints a type with one space between its words, and none before a brace.
static void print_text(const char *text) {
    for (; *text; text++)
        if (*text != ' ' || !strchr(" }", text[1])) putchar(*text);
}

// Prints an object's answers to queries 1 and up, each of the type that its letter in `types` gives:
//   2, 4, 8  a number of that size      s  text        h, w  three 16-bit, or 32-bit numbers
//   P, A     our process, architecture  n  8 bytes, of which it only matters whether they are zero
//   f        a file descriptor          -  left out
// With `misuse`, a wrong size and a null pointer are tried too, and must leave the value alone.
static void describe(const char *kind, uint64_t id, const char *types, int misuse) {
    info_function *ask = symbol_named("amd_dbgapi_%s_get_info", kind);
    union {
        uint64_t number;
        char *text;
        uint16_t h[3];
        uint32_t w[3];
    } value;
    printf("%s", kind);
    for (unsigned query = 1; query <= strlen(types); query++) {
        char type = types[query - 1];
        if (type == '-') continue;
        size_t size = type == '2' ? 2 : type == '4' || type == 'f' ? 4 : type == 'h' ? 6 : type == 'w' ? 12 : 8;
        memset(&value, 0, sizeof value);
        printf(" %u=", query);
        if (misuse) {
            printf("(%d", ask(id, query, size + 1, &value));
            printf(",%d%s)", ask(id, query, size, NULL), value.number ? ",touched" : "");
        }
        status_t status = ask(id, query, size, &value);
        if (status != OK) printf("%s", word(status));
        else if (type == 's') print_text(value.text), free(value.text);
        else if (type == 'h') printf("%u,%u,%u", value.h[0], value.h[1], value.h[2]);
        else if (type == 'w') printf("%u,%u,%u", value.w[0], value.w[1], value.w[2]);
        else if (type == 'P') printf("%s", value.number == process.handle ? "process" : "wrong");
        else if (type == 'A') printf("%s", value.number == architecture.handle ? "gfx90a" : "wrong");
        else if (type == 'n' || type == 'f') printf("%s", value.number ? "some" : "none");
        else printf("%#" PRIx64, value.number);
    }
    if (misuse) printf(" unknown=%s", word(ask(id, 99, 8, &value)));
    putchar('\n');
}

static char *register_name(amd_dbgapi_register_id_t id) { return ASK(char *, register, id, REGISTER_INFO_NAME); }

// The first register with this name.
static amd_dbgapi_register_id_t register_named(const char *name) {
    static struct list all;
    static char **names;
    if (!names) {
        all = list_of("architecture_register", architecture.handle);
        names = calloc(all.count, sizeof *names);
        for (size_t i = 0; i < all.count; i++) names[i] = register_name((amd_dbgapi_register_id_t){all.ids[i]});
    }
    for (size_t i = 0; i < all.count; i++)
        if (!strcmp(names[i], name)) return (amd_dbgapi_register_id_t){all.ids[i]};
    fail("no register is called %s", name);
}

static const char *const space_names[] = {"global", "local", "private_lane", "private_wave", "generic"};
enum { GLOBAL, LOCAL, PRIVATE_LANE, PRIVATE_WAVE, GENERIC };

static amd_dbgapi_address_space_id_t space(int which) {
    struct list all = list_of("architecture_address_space", architecture.handle);
    for (size_t i = 0; i < all.count; i++) {
        amd_dbgapi_address_space_id_t id = {all.ids[i]};
        if (!strcmp(ASK(char *, address_space, id, ADDRESS_SPACE_INFO_NAME), space_names[which])) return id;
    }
    fail("no address space is called %s", space_names[which]);
}
