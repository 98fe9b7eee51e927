//! The names and columns of the CSV files.

use crate::kinds::Group;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Table {
    Trace(Group),
    Stats(Group),
    DomainStats,
    Agents,
    // The rest are wavetap's own.
    Devices,
    Processes,
    ErrorBounds,
    Incomplete,
    Notes,
    CallStacks,
    StackFrames,
}

impl Table {
    pub fn all() -> impl Iterator<Item = Self> {
        use Table::*;
        let single = [
            DomainStats,
            Agents,
            Devices,
            Processes,
            ErrorBounds,
            Incomplete,
            Notes,
            CallStacks,
            StackFrames,
        ];
        Group::ALL.into_iter().flat_map(|group| [Trace(group), Stats(group)]).chain(single)
    }

    pub fn file_name(self) -> String {
        let stem = |group: Group| group.name().trim_end_matches("_DISPATCH").to_lowercase();
        match self {
            Self::Trace(group) => format!("{}_trace.csv", stem(group)),
            Self::Stats(group) => format!("{}_stats.csv", stem(group)),
            Self::DomainStats => "domain_stats.csv".into(),
            Self::Agents => "agent_info.csv".into(),
            Self::Devices => "device_info.csv".into(),
            Self::Processes => "process_info.csv".into(),
            Self::ErrorBounds => "error_bounds.csv".into(),
            Self::Incomplete => "incomplete.csv".into(),
            Self::Notes => "notes.csv".into(),
            Self::CallStacks => "call_stacks.csv".into(),
            Self::StackFrames => "stack_frames.csv".into(),
        }
    }

    pub fn header(self) -> &'static str {
        match self {
            Self::Trace(Group::Kernel) => {
                "Kind,Agent_Id,Queue_Id,Stream_Id,Thread_Id,Dispatch_Id,Kernel_Id,Kernel_Name,\
                 Correlation_Id,Start_Timestamp,End_Timestamp,LDS_Block_Size,Scratch_Size,VGPR_Count,\
                 Accum_VGPR_Count,SGPR_Count,Workgroup_Size_X,Workgroup_Size_Y,Workgroup_Size_Z,\
                 Grid_Size_X,Grid_Size_Y,Grid_Size_Z"
            }
            Self::Trace(Group::Copy) => {
                "Kind,Direction,Stream_Id,Source_Agent_Id,Destination_Agent_Id,Correlation_Id,\
                 Start_Timestamp,End_Timestamp"
            }
            Self::Trace(Group::Allocation) => {
                "Kind,Operation,Agent_Id,Allocation_Size,Address,Correlation_Id,Start_Timestamp,\
                 End_Timestamp"
            }
            Self::Trace(Group::Scratch) => {
                "Kind,Operation,Agent_Id,Queue_Id,Thread_Id,Alloc_Flags,Start_Timestamp,End_Timestamp,\
                 Allocation_Size"
            }
            Self::Trace(_) => {
                "Domain,Function,Process_Id,Thread_Id,Correlation_Id,Start_Timestamp,End_Timestamp"
            }
            Self::Stats(_) | Self::DomainStats => {
                "Name,Calls,TotalDurationNs,AverageNs,Percentage,MinNs,MaxNs,StdDev"
            }
            Self::Agents => {
                "Node_Id,Logical_Node_Id,Agent_Type,Cpu_Cores_Count,Simd_Count,Cpu_Core_Id_Base,\
                 Simd_Id_Base,Max_Waves_Per_Simd,Lds_Size_In_Kb,Gds_Size_In_Kb,Num_Gws,Wave_Front_Size,\
                 Num_Xcc,Cu_Count,Array_Count,Num_Shader_Banks,Simd_Arrays_Per_Engine,Cu_Per_Simd_Array,\
                 Simd_Per_Cu,Max_Slots_Scratch_Cu,Gfx_Target_Version,Vendor_Id,Device_Id,Location_Id,\
                 Domain,Drm_Render_Minor,Num_Sdma_Engines,Num_Sdma_Xgmi_Engines,\
                 Num_Sdma_Queues_Per_Engine,Num_Cp_Queues,Max_Engine_Clk_Ccompute,Max_Engine_Clk_Fcompute,\
                 Sdma_Fw_Version,Fw_Version,Capability,Cu_Per_Engine,Max_Waves_Per_Cu,Family_Id,\
                 Workgroup_Max_Size,Grid_Max_Size,Local_Mem_Size,Hive_Id,Gpu_Id,Workgroup_Max_Dim_X,\
                 Workgroup_Max_Dim_Y,Workgroup_Max_Dim_Z,Grid_Max_Dim_X,Grid_Max_Dim_Y,Grid_Max_Dim_Z,\
                 Name,Vendor_Name,Product_Name,Model_Name"
            }
            Self::Devices => "Process_Id,Agent_Id,Node_Id,Hip_Device",
            Self::Processes => {
                "Process_Id,Parent_Id,Host,Rank,Command,Start_Timestamp,End_Timestamp,Clock_Shift_Ns,\
                 Clock_Shift_Error_Ns,Boot_Id,Recorder_Version"
            }
            Self::ErrorBounds => "Kind,Process_Id,Dispatch_Id,Correlation_Id,Start_Timestamp,Error_Ns",
            Self::Incomplete => {
                "Kind,Name,State,Process_Id,Thread_Id,Correlation_Id,Agent_Id,Queue_Id,Stream_Id,\
                 Since_Timestamp"
            }
            Self::Notes => "Process_Id,Kind,Count,Description",
            Self::CallStacks => "Process_Id,Correlation_Id,Call_Stack_Id",
            Self::StackFrames => "Process_Id,Call_Stack_Id,Depth,Function,File,Line,Module,Address",
        }
    }
}
