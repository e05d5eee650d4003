// Counts a loaded module's allocations, and makes a chosen one fail.
//
// It rewrites the module's own table of imported functions, so what is tested is the very binary
// that users run, and Python's and NumPy's allocations are left alone. For 64-bit ELF only.
#define _GNU_SOURCE
#include <link.h>
#include <malloc.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

atomic_long live_blocks;
atomic_long granted_bytes; // It only rises.
atomic_long until_failure; // The allocation that counts this down to zero fails.

static bool may_allocate(void) {
    return atomic_fetch_sub(&until_failure, 1) != 1;
}

static void *counted(void *block) {
    live_blocks += block != NULL;
    granted_bytes += (long)malloc_usable_size(block);
    return block;
}

static void *spy_malloc(size_t bytes) {
    return may_allocate() ? counted(malloc(bytes)) : NULL;
}

static void *spy_calloc(size_t count, size_t bytes) {
    return may_allocate() ? counted(calloc(count, bytes)) : NULL;
}

static void *spy_realloc(void *block, size_t bytes) {
    if (!block) {
        return spy_malloc(bytes);
    }
    granted_bytes += (long)bytes;
    // Only growth can run out of memory.
    return bytes <= malloc_usable_size(block) || may_allocate() ? realloc(block, bytes) : NULL;
}

static void spy_free(void *block) {
    live_blocks -= block != NULL;
    free(block);
}

static const struct {
    const char *name;
    void *spy, *real;
} functions[] = {
    {"malloc", spy_malloc, malloc},
    {"calloc", spy_calloc, calloc},
    {"realloc", spy_realloc, realloc},
    {"free", spy_free, free},
};

static Elf64_Addr dynamic_entry(const struct link_map *module, Elf64_Sxword tag) {
    const Elf64_Dyn *entry = module->l_ld;
    while (entry->d_tag != tag && entry->d_tag != DT_NULL) {
        entry++;
    }
    return entry->d_tag == tag ? entry->d_un.d_ptr : 0;
}

static int rewrite(const struct link_map *module, Elf64_Sxword table, Elf64_Sxword size, bool on) {
    const Elf64_Sym *symbols = (const Elf64_Sym *)dynamic_entry(module, DT_SYMTAB);
    const char *names = (const char *)dynamic_entry(module, DT_STRTAB);
    const Elf64_Rela *imports = (const Elf64_Rela *)dynamic_entry(module, table);
    size_t page = (size_t)sysconf(_SC_PAGESIZE);
    int rewritten = 0;
    for (size_t i = 0; i < dynamic_entry(module, size) / sizeof *imports; i++) {
        const char *name = names + symbols[ELF64_R_SYM(imports[i].r_info)].st_name;
        Elf64_Addr slot = module->l_addr + imports[i].r_offset;
        for (size_t f = 0; f < sizeof functions / sizeof *functions; f++) {
            if (strcmp(name, functions[f].name) == 0 &&
                mprotect((void *)(slot / page * page), page, PROT_READ | PROT_WRITE) == 0) {
                *(void **)slot = on ? functions[f].spy : functions[f].real;
                rewritten++;
            }
        }
    }
    return rewritten;
}

// `module` comes from dlopen. Returns how many imports were rewritten.
int set_spying(const struct link_map *module, bool on) {
    int rewritten = rewrite(module, DT_JMPREL, DT_PLTRELSZ, on);
    return rewritten + rewrite(module, DT_RELA, DT_RELASZ, on);
}
