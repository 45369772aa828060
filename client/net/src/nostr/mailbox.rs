//! What passes between a match and the task that serves one of its relays.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use alloy::primitives::Bytes;
use fogbound_core::wake::Signal;

use super::answer::Answer;
use super::conversation::Conversation;

/// The most packets that wait from one relay. Each has its own queue, so one that floods crowds out no other.
pub const LONGEST_INBOX: usize = 512;

/// The conversation with one relay, and the packets that have come from it.
pub struct Mailbox {
    conversation: Mutex<Conversation>,
    inbox: Mutex<Vec<Bytes>>,
    /// The match's signal, which is raised when a packet arrives or the relay's standing changes.
    news: Arc<Signal>,
    /// The signal that is raised when the relay has nothing left to answer.
    settled: Arc<Signal>,
    /// The link's signal, which is raised when there may be something new to send.
    pub work: Signal,
}

impl Mailbox {
    /// An empty mailbox, which tells the match of its news through these signals.
    pub fn new(conversation: Conversation, news: Arc<Signal>, settled: Arc<Signal>) -> Self {
        Self {
            conversation: conversation.into(),
            inbox: Mutex::default(),
            news,
            settled,
            work: Signal::default(),
        }
    }

    /// Looks at the conversation.
    pub fn read<T>(&self, look: impl FnOnce(&Conversation) -> T) -> T {
        look(&lock(&self.conversation))
    }

    /// Changes the conversation, and tells the match if the relay's standing has changed with it.
    pub fn update<T>(&self, change: impl FnOnce(&mut Conversation) -> T) -> T {
        let standing = |conversation: &Conversation| {
            (conversation.is_reachable(), conversation.trouble().is_some())
        };
        let mut conversation = lock(&self.conversation);
        let before = standing(&conversation);
        let was_settled = conversation.is_settled();
        let outcome = change(&mut conversation);
        let has_settled = !was_settled && conversation.is_settled();
        let has_changed = standing(&conversation) != before;
        drop(conversation);
        if has_changed {
            self.news.raise();
        }
        if has_settled {
            self.settled.raise();
        }
        outcome
    }

    /// Changes the conversation from outside the link's writer, and wakes that if something is due sooner.
    pub fn prompt<T>(&self, change: impl FnOnce(&mut Conversation) -> T) -> T {
        let (outcome, is_sooner) = self.update(|conversation| {
            let before = conversation.due_at();
            let outcome = change(conversation);
            let after = conversation.due_at();
            (outcome, after.is_some_and(|after| before.is_none_or(|before| after < before)))
        });
        if is_sooner {
            self.work.raise();
        }
        outcome
    }

    /// Takes in what the relay has said. A packet is kept, unless the inbox is full.
    pub fn hear(&self, answer: Answer) {
        let Some(packet) = self.prompt(|conversation| conversation.hear(answer)) else { return };
        let mut inbox = lock(&self.inbox);
        if inbox.len() < LONGEST_INBOX {
            inbox.push(packet);
            drop(inbox);
            self.news.raise();
        }
    }

    /// Empties the inbox.
    pub fn take(&self) -> Vec<Bytes> {
        std::mem::take(&mut lock(&self.inbox))
    }
}

/// Locks a mutex, also if a thread has panicked with it.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
