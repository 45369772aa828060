//! A conversation with a relay whose every word the test chooses, on a clock that the test moves.

use serde_json::{Value, json};
use testkit::ManualClock;

use super::*;

const TOPIC: B256 = B256::repeat_byte(7);
const NOTHING: [u8; 0] = [];

struct Script {
    conversation: Conversation,
    clock: Arc<ManualClock>,
    /// The event for each packet, which is one byte.
    events: Vec<Arc<Outgoing>>,
    /// All that the relay has been told, apart from events.
    told: Vec<Value>,
}

impl Script {
    /// A conversation whose first request has been sent.
    fn connecting() -> Self {
        let clock = ManualClock::at(1_800_000_000);
        let keys = Keys::generate();
        let event = |packet| Arc::new(Outgoing::new(TOPIC, &[packet], None, &keys, &*clock));
        let events = (0..=u8::MAX).map(event).collect();
        let address = "wss://relay.example/path".parse().unwrap();
        let conversation = Conversation::new(address, keys, clock.clone());
        let mut script = Self { conversation, clock, events, told: Vec::new() };
        script.conversation.follow(&[TOPIC]);
        script.conversation.connected();
        script.sent();
        script
    }

    /// A conversation whose first request has been answered.
    fn new() -> Self {
        let mut script = Self::connecting();
        script.end_stored();
        script
    }

    fn publish(&mut self, packet: u8) {
        self.conversation.publish(&self.events[usize::from(packet)]);
    }

    /// Lets the conversation speak, and gives the packets that it sends.
    fn sent(&mut self) -> Vec<u8> {
        let mut packets = Vec::new();
        for message in self.conversation.speak() {
            match self.events.iter().position(|event| event.message == message) {
                Some(packet) => packets.push(packet as u8),
                None => self.told.push(serde_json::from_str(&message).unwrap()),
            }
        }
        let now = self.clock.uptime();
        assert!(self.conversation.due_at().is_none_or(|at| at > now), "the link would spin");
        packets
    }

    fn sent_after(&mut self, seconds: u64) -> Vec<u8> {
        self.clock.advance(Duration::from_secs(seconds));
        self.sent()
    }

    fn hear(&mut self, message: Value) {
        self.conversation.hear(Answer::parse(&message.to_string()).unwrap());
    }

    fn answer(&mut self, packet: u8, is_taken: bool, reason: &str) {
        self.hear(json!(["OK", self.events[usize::from(packet)].id, is_taken, reason]));
    }

    /// Publishes a packet, which must go out at once, and accepts it.
    fn carry(&mut self, packet: u8) {
        self.publish(packet);
        assert_eq!(self.sent(), [packet]);
        self.answer(packet, true, "");
    }

    /// Delivers a packet in somebody else's event.
    fn deliver(&mut self, topic: B256, packet: u8) {
        let theirs = Outgoing::new(topic, &[packet], None, &Keys::generate(), &*self.clock);
        let message: Value = serde_json::from_str(&theirs.message).unwrap();
        self.hear(json!(["EVENT", self.request_id(), message[1]]));
    }

    fn told(&self, verb: &str) -> Vec<&Value> {
        self.told.iter().filter(|message| message[0] == verb).collect()
    }

    fn request_id(&self) -> Value {
        self.told("REQ").last().unwrap()[1].clone()
    }

    fn end_stored(&mut self) {
        self.hear(json!(["EOSE", self.request_id()]));
    }

    fn judge_login(&mut self, is_taken: bool, reason: &str) {
        self.hear(json!(["OK", self.told("AUTH").last().unwrap()[1]["id"], is_taken, reason]));
    }

    fn reconnect(&mut self) {
        self.conversation.disconnected("it hung up");
        self.conversation.connected();
        assert_eq!(self.sent(), NOTHING, "the stored events come first");
    }

    fn complaint(&self) -> Option<String> {
        let complaint = self.conversation.complaint();
        assert_eq!(self.conversation.is_reachable(), complaint.is_none());
        complaint.map(|complaint| complaint.to_string())
    }

    /// Publishes packet 0 every second, and refuses it each time that it comes. Gives those seconds.
    fn refuse_for(&mut self, seconds: u64, reason: &str) -> Vec<u64> {
        let mut times = Vec::new();
        for second in 0..seconds {
            self.publish(0);
            if !self.sent_after(second.min(1)).is_empty() {
                self.answer(0, false, reason);
                times.push(second);
            }
        }
        times
    }
}

#[test]
fn what_a_relay_has_accepted_or_delivered_is_not_sent_again() {
    let mut script = Script::new();
    script.carry(0);
    script.publish(1);
    script.sent();
    script.answer(1, false, "duplicate: have it");
    script.deliver(TOPIC, 2);
    script.publish(3);
    script.deliver(TOPIC, 3);
    for packet in [0, 1, 2, 3].repeat(3) {
        script.publish(packet);
        assert_eq!(script.sent_after(30), NOTHING);
    }
    assert_eq!(script.complaint(), None);
}

#[test]
fn a_copy_under_another_topic_does_not_stand_in_for_our_event() {
    let mut script = Script::new();
    script.deliver(B256::ZERO, 0);
    script.carry(0);
}

#[test]
fn events_go_one_at_a_time_and_in_order() {
    let mut script = Script::new();
    (0..3).for_each(|packet| script.publish(packet));
    for packet in 0..3 {
        assert_eq!(script.sent(), [packet]);
        assert_eq!(script.sent(), NOTHING);
        script.answer(packet, true, "");
    }
}

#[test]
fn the_queue_keeps_the_newest_events() {
    let mut script = Script::new();
    (0..200).for_each(|packet| script.publish(packet));
    let newest = script.events[136..200].iter().map(|event| event.message.clone());
    assert_eq!(script.conversation.last_words(), newest.collect::<Vec<_>>());
}

#[test]
fn after_a_reconnect_only_what_the_relay_has_lost_is_sent_again() {
    let mut script = Script::new();
    (0..6).for_each(|packet| script.carry(packet));
    script.reconnect();
    for packet in [0, 2, 3, 5] {
        script.deliver(TOPIC, packet);
    }
    script.end_stored();
    assert_eq!(script.sent(), [4]);
    script.answer(4, true, "");
    assert_eq!(script.sent(), NOTHING, "an old event waits until it is published again");
    script.publish(0);
    script.carry(1);
}

#[test]
fn an_event_that_goes_missing_on_an_open_connection_is_sent_once_more() {
    let mut script = Script::new();
    script.carry(0);
    for expected in [&[0][..], &[], &[]] {
        script.conversation.follow(&[TOPIC]);
        assert_eq!(script.sent_after(20), NOTHING);
        script.end_stored();
        script.publish(0);
        assert_eq!(script.sent(), expected);
        script.answer(0, true, "");
    }
}

#[test]
fn a_relay_that_never_ends_its_stored_events_holds_up_ours_for_three_seconds() {
    let mut script = Script::connecting();
    script.publish(0);
    assert_eq!(script.sent_after(2), NOTHING);
    assert_eq!(script.sent_after(1), [0]);
}

#[test]
fn a_relay_that_refuses_is_tried_ever_more_rarely_until_it_relents() {
    let mut script = Script::new();
    assert_eq!(script.refuse_for(400, "blocked: unknown key"), [0, 5, 15, 35, 75, 155, 275, 395]);
    assert_eq!(script.complaint().unwrap(), "relay.example: blocked: unknown key");
    script.publish(1);
    assert_eq!(script.sent_after(120), [1]);
    script.answer(1, true, "");
    assert_eq!(script.complaint(), None);
    assert_eq!(script.sent(), NOTHING, "the new event has displaced the old");
    script.carry(0);
}

#[test]
fn a_relays_reason_is_printable_and_short() {
    let mut script = Script::new();
    script.refuse_for(1, &format!("no\u{1b}[2J\n\u{202e}{}", "é".repeat(5000)));
    let expected = format!("relay.example: no [2J  {}...", "é".repeat(152));
    assert_eq!(script.complaint().unwrap(), expected);
}

/// Publishes a new packet every `gap` seconds for 25 minutes, to a relay that takes `limit` events in any minute,
/// counts those that it refuses, and has just had `others` from our address. Gives the taken and the refused.
fn against_limit(limit: usize, gap: u64, others: usize) -> (usize, usize) {
    let mut script = Script::new();
    let mut times = vec![0; others];
    let mut counts = (0, 0);
    for second in 0..1500 {
        script.publish((second / gap) as u8);
        for packet in script.sent_after(1) {
            times.retain(|at| second < at + 60);
            times.push(second);
            if times.len() <= limit {
                script.answer(packet, true, "");
                counts.0 += 1;
            } else {
                script.answer(packet, false, "rate-limited: too many");
                counts.1 += 1;
            }
        }
    }
    counts
}

#[test]
fn a_rate_limit_is_learnt_from_a_refusal_or_two_and_then_used_in_full() {
    assert_eq!(against_limit(8, 8, 0), (188, 0));
    for (limit, others, most_refused, least_taken) in [(8, 0, 1, 185), (8, 8, 1, 90), (2, 0, 3, 40)]
    {
        let (taken, refused) = against_limit(limit, 1, others);
        assert!(refused <= most_refused && taken >= least_taken, "{limit}: {taken}, {refused}");
    }
}

#[test]
fn a_rate_limit_counts_in_a_notice_or_in_a_refusal_that_names_no_event() {
    for refusal in [json!(["NOTICE", "Slow down"]), json!(["OK", "", false, "Slow down"])] {
        let mut script = Script::new();
        script.publish(0);
        script.sent();
        script.hear(refusal);
        assert_eq!(script.complaint().unwrap(), "relay.example: Slow down");
        assert_eq!(script.sent_after(60), NOTHING);
        assert_eq!(script.sent_after(2), [0]);
    }
}

#[test]
fn an_invalid_event_is_given_up_and_holds_up_no_other() {
    let mut script = Script::new();
    assert_eq!(script.refuse_for(100, "invalid: too large"), [0]);
    assert_eq!(script.complaint().unwrap(), "relay.example: invalid: too large");
    script.carry(1);
    assert_eq!(script.complaint(), None);
}

#[test]
fn an_event_without_an_answer_counts_as_refused_until_the_answer_comes() {
    let mut script = Script::new();
    script.publish(0);
    script.sent();
    assert_eq!(script.sent_after(10), NOTHING);
    assert_eq!(script.complaint().unwrap(), "relay.example: it does not answer our events");
    assert_eq!(script.sent_after(5), [0]);
    script.hear(json!(["NOTICE", "pay first"]));
    script.sent_after(10);
    assert_eq!(script.complaint().unwrap(), "relay.example: pay first");
    script.answer(0, true, "");
    assert_eq!(script.complaint(), None);
}

#[test]
fn an_event_on_which_a_relay_hangs_up_twice_waits_before_its_third_try() {
    let mut script = Script::new();
    script.publish(0);
    for _ in 0..2 {
        assert_eq!(script.sent(), [0]);
        script.hear(json!(["NOTICE", "too long"]));
        script.reconnect();
        script.end_stored();
    }
    assert_eq!(script.complaint().unwrap(), "relay.example: it hung up, after saying: too long");
    assert_eq!(script.sent(), NOTHING);
    assert_eq!(script.sent_after(5), [0]);
}

#[test]
fn what_was_refused_for_want_of_a_login_is_repeated_right_after_it() {
    let mut script = Script::new();
    script.refuse_for(1, "auth-required: who are you");
    script.hear(json!(["CLOSED", script.request_id(), "auth-required: who are you"]));
    script.hear(json!(["AUTH", "riddle"]));
    assert_eq!(script.sent(), NOTHING);
    assert_eq!(script.complaint(), None);

    let login: nostr::Event = serde_json::from_value(script.told("AUTH")[0][1].clone()).unwrap();
    login.verify().unwrap();
    assert_eq!((login.kind.as_u16(), login.created_at.as_secs()), (22242, 1_800_000_000));
    let tags = json!([["relay", "wss://relay.example/path"], ["challenge", "riddle"]]);
    assert_eq!(json!(login.tags), tags);

    script.judge_login(true, "");
    assert_eq!(script.sent(), [0]);
    assert_eq!(script.told("REQ").len(), 2);
}

#[test]
fn a_login_that_is_denied_is_a_complaint_only_if_the_relay_needs_one() {
    let mut script = Script::new();
    script.hear(json!(["AUTH", "riddle"]));
    script.sent();
    script.judge_login(false, "restricted: members only");
    assert_eq!(script.complaint(), None);
    script.refuse_for(1, "auth-required: who are you");
    assert_eq!(script.complaint().unwrap(), "relay.example: restricted: members only");
}

#[test]
fn a_relay_cannot_keep_us_signing_challenges() {
    let mut script = Script::new();
    for second in 0..60 {
        script.hear(json!(["AUTH", second.to_string()]));
        script.sent_after(1);
    }
    assert_eq!(script.told("AUTH").len(), 6);
}

#[test]
fn a_subscription_that_is_closed_is_made_again_after_longer_and_longer_pauses() {
    let mut script = Script::new();
    for pause in [2, 4, 8, 16, 32, 60, 60] {
        let closed = script.request_id();
        script.hear(json!(["CLOSED", closed, "error: too busy"]));
        script.conversation.follow(&[TOPIC]);
        script.sent_after(pause - 1);
        assert_eq!(script.request_id(), closed);
        script.sent_after(1);
        assert_ne!(script.request_id(), closed);
        script.hear(json!(["EOSE", closed]));
        assert_eq!(script.complaint().unwrap(), "relay.example: error: too busy");
    }
    script.end_stored();
    assert_eq!(script.complaint(), None);
}

#[test]
fn the_same_topics_are_asked_for_again_only_now_and_then_unless_they_were_dropped_first() {
    let mut script = Script::new();
    let mut times = Vec::new();
    for second in 1..=60 {
        let before = script.request_id();
        script.conversation.follow(&[TOPIC]);
        script.sent_after(1);
        times.extend((script.request_id() != before).then_some(second));
    }
    assert_eq!(times, [1, 3, 7, 15, 30, 45, 60]);

    script.conversation.follow(&[]);
    script.conversation.follow(&[TOPIC]);
    script.sent();
    assert_eq!((script.told("REQ").len(), script.told("CLOSE").len()), (9, 8));
}
