// The checks of the vector ALU in one program, so that HIP's headers are compiled once.
#include "expressions.hip"
#include "functions.hip"
