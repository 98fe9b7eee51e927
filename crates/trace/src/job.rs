//! A process's place in an MPI, Slurm or torchrun job, as its launcher's variables give it.

/// A rank's variable and the size's. The innermost launcher comes first: torchrun and mpirun are
/// often started by Slurm.
const RANKS: [(&str, &str); 7] = [
    ("RANK", "WORLD_SIZE"),
    ("OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE"),
    ("MV2_COMM_WORLD_RANK", "MV2_COMM_WORLD_SIZE"),
    ("PMI_RANK", "PMI_SIZE"),
    ("FLUX_TASK_RANK", "FLUX_JOB_SIZE"),
    ("PALS_RANKID", "PALS_WORLD_SIZE"),
    ("SLURM_PROCID", "SLURM_NTASKS"),
];

/// What is the same in all of a job's ranks, and tells it from other jobs.
const NAMES: [&str; 6] = [
    "PMIX_NAMESPACE",
    "SLURM_JOB_ID",
    "SLURM_RESTART_COUNT",
    "FLUX_JOB_ID",
    "PALS_APID",
    "TORCHELASTIC_RUN_ID",
];

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Job {
    pub name: String,
    pub rank: Option<u32>,
    pub ranks: Option<u32>,
}

impl Job {
    /// `None` outside a job.
    pub fn from_variables(variable: impl Fn(&str) -> Option<String>) -> Option<Self> {
        let number = |name: &str| variable(name)?.trim().parse::<u32>().ok();
        // A bare `RANK` may mean anything.
        let is_set =
            |&(rank, size): &(_, _)| number(rank).is_some() && (rank != "RANK" || number(size).is_some());
        let (rank, size) = RANKS.into_iter().find(is_set)?;
        // Under another launcher, the ranks on the first host may be outside the step of the others.
        let step = (rank == "SLURM_PROCID").then_some("SLURM_STEP_ID");
        let parts = NAMES.into_iter().chain(step).chain([size]);
        let parts: Vec<_> = parts.filter_map(|name| Some(format!("{name}={}", variable(name)?))).collect();
        Some(Self { name: parts.join(" "), rank: number(rank), ranks: number(size) })
    }

    #[allow(clippy::disallowed_methods, reason = "only the command may call this")]
    pub fn of_this_process() -> Option<Self> {
        Self::from_variables(|name| std::env::var(name).ok())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn job(variables: &str) -> Option<Job> {
        let pairs = || variables.split(' ').filter_map(|pair| pair.split_once('='));
        Job::from_variables(|name| pairs().find(|pair| pair.0 == name).map(|pair| pair.1.to_owned()))
    }

    #[test]
    fn the_innermost_launcher_gives_the_rank_and_ranks_agree_on_their_job() {
        let slurm = "SLURM_JOB_ID=9 SLURM_PROCID=1 SLURM_NTASKS=2";
        let [first, second] = ["RANK=0", "RANK=5 SLURM_STEP_ID=3"]
            .map(|own| job(&format!("{slurm} OMPI_COMM_WORLD_SIZE=8 OMPI_COMM_WORLD_{own}")).unwrap());
        assert_eq!((second.rank, second.ranks, &second.name), (Some(5), Some(8), &first.name));
        let step = |step| job(&format!("{slurm} SLURM_STEP_ID={step}")).unwrap().name;
        assert_ne!(step(0), step(1));
        assert_eq!([job("RANK=3"), job("SLURM_JOB_ID=9"), job("PMI_RANK=x")], [None, None, None]);
    }
}
