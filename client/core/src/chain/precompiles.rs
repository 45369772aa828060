//! Ethereum's precompiles, and a way for Rust code to answer in a contract's place.

use alloy::primitives::{Address, Bytes};
use revm::context::{Cfg, ContextTr};
use revm::handler::{EthPrecompiles, PrecompileProvider};
use revm::interpreter::{CallInputs, Gas, InstructionResult, InterpreterResult};
use revm::primitives::AddressSet;
use revm::primitives::hardfork::SpecId;

/// Is shown the address and the data of each call. If it gives an answer, the code there is not run.
pub(crate) type StandIn<'a> = &'a mut dyn FnMut(Address, &[u8]) -> Option<Bytes>;

/// What the EVM asks before it runs any contract's code.
pub(super) struct Precompiles<'a> {
    standard: EthPrecompiles,
    stand_in: StandIn<'a>,
}

impl<'a> Precompiles<'a> {
    pub fn new(spec: SpecId, stand_in: StandIn<'a>) -> Self {
        Self { standard: EthPrecompiles::new(spec), stand_in }
    }
}

impl<C: ContextTr> PrecompileProvider<C> for Precompiles<'_> {
    type Output = InterpreterResult;

    fn set_spec(&mut self, spec: <C::Cfg as Cfg>::Spec) -> bool {
        PrecompileProvider::<C>::set_spec(&mut self.standard, spec)
    }

    fn run(&mut self, context: &mut C, call: &CallInputs) -> Result<Option<Self::Output>, String> {
        let answer = (self.stand_in)(call.bytecode_address, &call.input.as_bytes(context));
        let Some(answer) = answer else { return self.standard.run(context, call) };
        let unspent = Gas::new(call.gas_limit);
        Ok(Some(InterpreterResult::new(InstructionResult::Return, answer, unspent)))
    }

    fn warm_addresses(&self) -> &AddressSet {
        self.standard.warm_addresses()
    }
}
