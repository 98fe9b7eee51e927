//! The opcodes of gfx90a (CDNA 2).

mod memory;
mod scalar;
mod vector;

use super::Tables;

pub static TABLES: Tables = Tables {
    sop1: scalar::SOP1,
    sop2: scalar::SOP2,
    sopk: scalar::SOPK,
    sopc: scalar::SOPC,
    sopp: scalar::SOPP,
    smem: scalar::SMEM,
    vop1: vector::VOP1,
    vop2: vector::VOP2,
    vopc: vector::VOPC,
    vop3: vector::VOP3,
    vop3p: vector::VOP3P,
    vop2_in_vop3: 256,
    vop1_in_vop3: 320,
    ds: memory::DS,
    flat: memory::FLAT,
    global: memory::GLOBAL,
    scratch: memory::SCRATCH,
    mubuf: memory::MUBUF,
    mtbuf: memory::MTBUF,
};
