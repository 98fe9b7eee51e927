// LLVM's disassembler as a filter: the library behind llvm-objdump and comgr, without their files.
//
// usage: disassemble LIBLLVM PROCESSOR RECORDS
// A record is 8 bytes. Each gives one line: the size of the instruction that it starts with, a space
// and its text; or "0 " if LLVM knows none; or "0 crashed", as some illegal encodings make it do.
#include <dlfcn.h>
#include <setjmp.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static sigjmp_buf next_record;

static void on_crash(int number) { siglongjmp(next_record, number); }

static void *find(void *library, const char *name) {
    void *symbol = library ? dlsym(library, name) : NULL;
    if (!symbol) {
        fprintf(stderr, "%s\n", dlerror());
        exit(1);
    }
    return symbol;
}

int main(int argc, char **argv) {
    FILE *records = argc == 4 ? fopen(argv[3], "rb") : NULL;
    if (!records) return 2;
    void *llvm = dlopen(argv[1], RTLD_LAZY);
    ((void (*)(void))find(llvm, "LLVMInitializeAMDGPUTargetInfo"))();
    ((void (*)(void))find(llvm, "LLVMInitializeAMDGPUTargetMC"))();
    ((void (*)(void))find(llvm, "LLVMInitializeAMDGPUDisassembler"))();
    void *(*create)(const char *, const char *, void *, int, void *, void *) = find(llvm, "LLVMCreateDisasmCPU");
    size_t (*disassemble)(void *, uint8_t *, uint64_t, uint64_t, char *, size_t) =
        find(llvm, "LLVMDisasmInstruction");
    void *context = create("amdgcn-amd-amdhsa", argv[2], NULL, 0, NULL, NULL);
    if (!context) return 1;

    struct sigaction action = {.sa_handler = on_crash, .sa_flags = SA_NODEFER};
    const int fatal[] = {SIGSEGV, SIGILL, SIGABRT, SIGTRAP, SIGBUS};
    for (size_t i = 0; i < sizeof fatal / sizeof *fatal; i++) sigaction(fatal[i], &action, NULL);

    uint8_t record[8];
    while (fread(record, sizeof record, 1, records) == 1) {
        if (sigsetjmp(next_record, 0)) {
            puts("0 crashed");
            continue;
        }
        char text[512] = "";
        size_t size = disassemble(context, record, sizeof record, 0, text, sizeof text);
        printf("%zu %s\n", size, size ? text + strspn(text, " \t") : "");
    }
    return 0;
}
