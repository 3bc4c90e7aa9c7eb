/* Tells a program which of its mutants to be; see schema.rs. */
#include <stdio.h>
static int casecheck_mutant = -1;
static char casecheck_reached[COUNT + 1];
__attribute__((noinline)) static int casecheck_ask(int mutant) {
    if (casecheck_mutant < 0) {
        FILE *file = fopen("casecheck-mutant", "r");
        if (!file || fscanf(file, "%d", &casecheck_mutant) != 1) casecheck_mutant = 0;
        if (file) fclose(file);
    }
    if (casecheck_mutant == 0 && !casecheck_reached[mutant]) {
        casecheck_reached[mutant] = 1;
        fprintf(stderr, "casecheck-reached %d\n", mutant);
    }
    return casecheck_mutant == mutant;
}
static inline int casecheck_on(int mutant) {
    return casecheck_mutant > 0 ? casecheck_mutant == mutant : casecheck_ask(mutant);
}
