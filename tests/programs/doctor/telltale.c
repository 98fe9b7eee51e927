/* Leaves a file behind if any of its code runs. */
#include <stdio.h>

__attribute__((constructor)) static void tell(void) { fclose(fopen("ran", "w")); }

int main(void) { return 0; }
