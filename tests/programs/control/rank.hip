// An MPI rank that launches one kernel more than its rank, as MPI itself gives that.
#include "tracer/events.h"

#define OMPI_SKIP_MPICXX
#include <hip/hip_runtime.h>
#include <mpi.h>

extern "C" __global__ void exchange() {}

int main(int argc, char **argv) {
    int rank;
    REQUIRE(MPI_Init(&argc, &argv) == MPI_SUCCESS && MPI_Comm_rank(MPI_COMM_WORLD, &rank) == MPI_SUCCESS);
    for (int grid = 1; grid <= rank + 1; grid++) exchange<<<grid, 1>>>();
    REQUIRE(hipDeviceSynchronize() == hipSuccess && MPI_Barrier(MPI_COMM_WORLD) == MPI_SUCCESS);
    return MPI_Finalize();
}
