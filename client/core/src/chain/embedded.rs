//! A chain in this process.

use std::ops::RangeInclusive;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use alloy::primitives::utils::Unit;
use alloy::primitives::{Address, B256, Bytes, U256, keccak256};
use alloy::sol_types::SolCall;
use async_trait::async_trait;
use revm::context::result::{ExecutionResult, ResultAndState};
use revm::context::{BlockEnv, CfgEnv, TxEnv};
use revm::database::InMemoryDB;
use revm::primitives::eip7825::TX_GAS_LIMIT_CAP;
use revm::primitives::hardfork::SpecId;
use revm::state::{AccountInfo, Bytecode};
use revm::{Context, DatabaseCommit, DatabaseRef, ExecuteEvm, MainBuilder, MainContext};

use super::error::ChainError;
use super::interface::{Block, Chain, Log, Selection, decode_result};
use super::ledger::{KeepBlock, KeptBlock};
use super::network::{DEVELOPMENT_CHAIN_ID, Network};
use super::precompiles::{Precompiles, StandIn};
use super::transaction::{Cost, Receipt, Transaction, Wallet};
use crate::clock::{self, Clock};

/// A chain in this process, under Osaka's rules. Each transaction is a block, and gas is free.
///
/// It never makes a caller wait, so [`read`] calls it without an executor.
pub struct Embedded {
    state: Mutex<State>,
    clock: Arc<dyn Clock>,
    keep: Option<KeepBlock>,
}

#[derive(Clone, Default)]
struct State {
    accounts: InMemoryDB,
    /// The timestamp and events of each block after the genesis.
    blocks: Vec<(u64, Vec<alloy::primitives::Log>)>,
}

impl Default for Embedded {
    /// A chain on the system's clock.
    fn default() -> Self {
        Self::with_clock(clock::system())
    }
}

impl Embedded {
    /// A chain whose time is that of `clock`, except that it never goes back.
    pub fn with_clock(clock: Arc<dyn Clock>) -> Self {
        Self { state: Mutex::default(), clock, keep: None }
    }

    /// Goes on from the `blocks` that `keep` was given before, and gives it each new block before that counts.
    ///
    /// The chain must have been funded as it was then.
    pub fn kept(mut self, blocks: &[Vec<u8>], keep: KeepBlock) -> Result<Self, ChainError> {
        for bytes in blocks {
            let block: KeptBlock = alloy_rlp::decode_exact(bytes)
                .map_err(|_| ChainError::Node("a stored block is damaged".into()))?;
            let mut state = self.state();
            block.apply(&mut state.accounts);
            state.blocks.push((block.time, block.events));
        }
        self.keep = Some(keep);
        Ok(self)
    }

    /// A copy of the chain as it is now.
    #[cfg(feature = "testing")]
    pub fn fork(&self) -> Self {
        Self { state: Mutex::new(self.state().clone()), clock: self.clock.clone(), keep: None }
    }

    /// Goes back to a copy. A block's hash is that of its height, so followers must look before it grows again.
    #[cfg(feature = "testing")]
    pub fn revert_to(&self, fork: Self) {
        *self.state() = fork.state().clone();
    }

    /// Gives an account 10,000 ether, as anvil does.
    pub fn fund(&self, account: Address) {
        let mut state = self.state();
        let balance = U256::from(10_000) * Unit::ETHER.wei();
        let info = AccountInfo { balance, ..state.account(account) };
        state.accounts.insert_account_info(account, info);
    }

    /// Runs creation code, and puts the resulting code at an address of the caller's choice.
    /// This suits only contracts whose constructor writes no storage.
    pub(crate) fn install(&self, at: Address, creation_code: Bytes) -> Result<Bytes, ChainError> {
        let creation = Transaction::create(creation_code);
        let code = output(self.execute(&self.state(), Address::ZERO, creation)?.result)?;
        self.set_code(at, code.clone());
        Ok(code)
    }

    /// Puts this code at an address.
    #[cfg_attr(feature = "testing", visibility::make(pub))]
    pub(crate) fn set_code(&self, at: Address, code: Bytes) {
        let info = AccountInfo::default().with_code(Bytecode::new_legacy(code));
        self.state().accounts.insert_account_info(at, info);
    }

    /// Calls a contract with these bytes, and changes nothing.
    pub(crate) fn view(&self, to: Address, data: Bytes) -> Result<Bytes, ChainError> {
        self.view_of(&self.state(), to, data)
    }

    fn view_of(&self, state: &State, to: Address, data: Bytes) -> Result<Bytes, ChainError> {
        let call = Transaction { to: Some(to), data, ..Transaction::default() };
        output(self.execute(state, Address::ZERO, call)?.result)
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn time(&self, state: &State) -> u64 {
        self.clock.now().as_secs().max(state.head().timestamp)
    }

    fn execute(
        &self,
        state: &State,
        caller: Address,
        transaction: Transaction,
    ) -> Result<ResultAndState, ChainError> {
        self.execute_with(state, caller, transaction, &mut |_, _| None)
    }

    fn execute_with(
        &self,
        state: &State,
        caller: Address,
        transaction: Transaction,
        stand_in: StandIn<'_>,
    ) -> Result<ResultAndState, ChainError> {
        let block = BlockEnv {
            number: U256::from(state.blocks.len() + 1),
            timestamp: U256::from(self.time(state)),
            ..BlockEnv::default()
        };
        let transaction = TxEnv {
            caller,
            kind: transaction.to.into(),
            data: transaction.data,
            value: transaction.value,
            gas_limit: transaction.gas.unwrap_or(TX_GAS_LIMIT_CAP),
            nonce: state.account(caller).nonce,
            chain_id: Some(DEVELOPMENT_CHAIN_ID),
            ..TxEnv::default()
        };
        Context::mainnet()
            .with_cfg(CfgEnv::new_with_spec(SpecId::OSAKA).with_chain_id(DEVELOPMENT_CHAIN_ID))
            .with_block(block)
            .with_ref_db(&state.accounts)
            .build_mainnet()
            .with_precompiles(Precompiles::new(SpecId::OSAKA, stand_in))
            .transact(transaction)
            .map_err(|error| ChainError::Node(error.to_string()))
    }
}

impl State {
    fn account(&self, address: Address) -> AccountInfo {
        let Ok(info) = self.accounts.basic_ref(address);
        info.unwrap_or_default()
    }

    /// The block at this height. This chain has no reorgs, so a height identifies a block.
    fn block(&self, number: u64) -> Block {
        let timestamp = self.blocks[..number as usize].last().map_or(0, |block| block.0);
        Block { number, hash: keccak256(number.to_be_bytes()), timestamp }
    }

    fn head(&self) -> Block {
        self.block(self.blocks.len() as u64)
    }
}

fn output(result: ExecutionResult) -> Result<Bytes, ChainError> {
    let success = result.is_success();
    let output = result.into_output().unwrap_or_default();
    if success { Ok(output) } else { Err(ChainError::Reverted(output)) }
}

/// Calls a view function of a contract on an embedded chain, and decodes its result.
pub fn read<C: SolCall>(chain: &Embedded, to: Address, call: &C) -> Result<C::Return, ChainError> {
    read_with(chain, to, call, &mut |_, _| None)
}

/// Does what [`read`] does, and lets `stand_in` answer any call that the contract makes.
pub(crate) fn read_with<C: SolCall>(
    chain: &Embedded,
    to: Address,
    call: &C,
    stand_in: StandIn<'_>,
) -> Result<C::Return, ChainError> {
    let call = Transaction::call(to, call);
    let outcome = chain.execute_with(&chain.state(), Address::ZERO, call, stand_in)?;
    decode_result::<C>(to, &output(outcome.result)?)
}

#[async_trait(?Send)]
impl Chain for Embedded {
    fn network(&self) -> Network {
        Network { chain_id: DEVELOPMENT_CHAIN_ID, local: true }
    }

    async fn head(&self) -> Result<Block, ChainError> {
        Ok(self.state().head())
    }

    async fn block(&self, number: u64) -> Result<Option<Block>, ChainError> {
        let state = self.state();
        Ok((number <= state.head().number).then(|| state.block(number)))
    }

    async fn now(&self) -> Result<u64, ChainError> {
        Ok(self.time(&self.state()))
    }

    async fn call(&self, to: Address, data: Bytes, at: Option<Block>) -> Result<Bytes, ChainError> {
        let state = self.state();
        if at.is_some_and(|block| block != state.head()) {
            return Err(ChainError::Node("the embedded chain keeps only its newest state".into()));
        }
        self.view_of(&state, to, data)
    }

    async fn send(&self, from: &Wallet, transaction: Transaction) -> Result<Receipt, ChainError> {
        let mut state = self.state();
        let forced = transaction.gas.is_some();
        let ResultAndState { result, state: changes } =
            self.execute(&state, from.address(), transaction)?;
        let success = result.is_success();
        if !success && !forced {
            return Err(ChainError::Reverted(result.into_output().unwrap_or_default()));
        }
        let gas = result.tx_gas_used();
        let created = result.created_address();
        let time = self.time(&state);
        let events = if success { result.into_logs() } else { Vec::new() };
        if let Some(keep) = &self.keep {
            keep(&alloy_rlp::encode(KeptBlock::new(time, events.clone(), &changes)))?;
        }
        state.accounts.commit(changes);
        state.blocks.push((time, events));
        Ok(Receipt { hash: B256::ZERO, success, gas, fee: U256::ZERO, created })
    }

    async fn logs(
        &self,
        contract: Address,
        selection: Selection<'_>,
        blocks: RangeInclusive<u64>,
    ) -> Result<Vec<Log>, ChainError> {
        let state = self.state();
        let mined = *blocks.start().max(&1)..=*blocks.end().min(&(state.blocks.len() as u64));
        let logs =
            mined.flat_map(|n| state.blocks[n as usize - 1].1.iter().map(move |log| (n, log)));
        let selected = |topics: &[B256]| match selection {
            Selection::Subject(subject) => topics.get(1) == Some(&subject),
            Selection::Account(account) => topics.get(2) == Some(&account.into_word()),
            Selection::Events(wanted) => topics.first().is_some_and(|event| wanted.contains(event)),
        };
        Ok(logs
            .filter(|(_, log)| log.address == contract && selected(log.topics()))
            .map(|(block, log)| Log { block, data: log.data.clone() })
            .collect())
    }

    async fn code(&self, address: Address) -> Result<Bytes, ChainError> {
        let state = self.state();
        let Ok(code) = state.accounts.code_by_hash_ref(state.account(address).code_hash);
        Ok(code.original_bytes())
    }

    async fn balance(&self, address: Address) -> Result<U256, ChainError> {
        Ok(self.state().account(address).balance)
    }

    async fn cost(&self, gas: u64, _: u64) -> Result<Cost, ChainError> {
        Ok(Cost { gas, ..Cost::default() })
    }

    async fn estimate(&self, from: Address, transaction: &Transaction) -> Result<Cost, ChainError> {
        let result = self.execute(&self.state(), from, transaction.clone())?.result;
        let gas = result.tx_gas_used();
        output(result).map(|_| Cost { gas, ..Cost::default() })
    }
}
