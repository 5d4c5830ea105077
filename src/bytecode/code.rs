//! One assembled version of a program's instructions.

use typed_index_collections::TiVec;

use super::address::{Label, Offset};
use super::op::Op;

#[derive(Debug, Default)]
pub struct Code {
    pub ops: Vec<Op>,
    /// For each instruction, its entry in `Program::sites`.
    pub sites: Vec<u32>,
    pub labels: TiVec<Label, Offset>,
    /// Where the engine keeps its translation, once it has tried to make one.
    #[cfg(target_arch = "x86_64")]
    pub machine_code: std::sync::OnceLock<Option<MachineCode>>,
}

/// It has addresses in its program's instructions and tables, and so lives in that program.
#[cfg(target_arch = "x86_64")]
#[derive(Debug)]
pub struct MachineCode {
    pub code: dynasmrt::ExecutableBuffer,
    /// For each instruction that a run may begin at, its first byte.
    pub entries: Vec<Option<usize>>,
    /// The address of each label, which the code looks up.
    pub _labels: Vec<usize>,
}
