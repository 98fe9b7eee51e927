// Every case in one program, so that the compiler starts only once.
#include "atomics.hip"
#include "calls.hip"
#include "lanes.hip"
#include "launch.hip"
#include "matrices.hip"
#include "numbers.hip"
#include "reductions.hip"
