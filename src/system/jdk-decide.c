/* The plan for one JDK. Nothing is removed but on evidence: what cannot be told is left pending. */
#include "base/text.h"
#include "system/jdk-facts.h"

struct decision {
	const struct topic *topic;
	const struct jdk_facts *facts;
	const struct jdk_wishes *wishes;
};

static bool is_entered(const struct decision *decision, enum ledger_kind kind)
{
	return decision->facts->notes[kind] != NULL;
}

static bool record_is_ours(const struct decision *decision)
{
	return is_entered(decision, LEDGER_RECORD) && !decision->facts->record_is_packaged;
}

static bool is_unwanted(const struct decision *decision, bool wished)
{
	return !wished && decision->wishes->certain;
}

/* The note follows the owner for as long as there are jmods to tell who that is. */
static void enter(const struct decision *decision, enum ledger_kind kind)
{
	const struct jdk_facts *facts = decision->facts;
	const char *note = facts->notes[kind];
	bool known = *facts->owner.text && (facts->owned || facts->jmods == PACKAGED_ORIGINAL);

	if (!note || (known && !streq(note, facts->owner.text)))
		plan_enter(decision->topic, kind, known ? facts->owner.text : "");
}

static void forget(const struct decision *decision, enum ledger_kind kind)
{
	if (is_entered(decision, kind))
		plan_forget(decision->topic, kind);
}

static void mend(const struct decision *decision, enum action action, const char *detail)
{
	const struct step step = {
		.health = detail ? HEALTH_STALE : HEALTH_CURRENT,
		.action = action,
		.options = { .local = decision->facts->needs_local_names,
			     .no_notice = decision->facts->under_apk,
			     .no_debug = decision->wishes->no_debug,
			     .owned = decision->facts->owned,
			     .keep_record = action == ACTION_UNSTRIP
						    ? !record_is_ours(decision)
						    : decision->facts->record_is_packaged },
	};

	plan_add(decision->topic, step, detail ? "%s" : NULL, detail);
}

static void forget_strip(const struct decision *decision)
{
	if (is_entered(decision, LEDGER_STRIPPED))
		mend(decision, ACTION_REMOVE_NOTICE, NULL);
	forget(decision, LEDGER_STRIPPED);
}

static void undo_wrapping(const struct decision *decision)
{
	if (is_entered(decision, LEDGER_WRAPPED) && !decision->facts->stock_is_packaged)
		mend(decision, ACTION_UNWRAP, "its jlink is to be unwrapped");
	forget(decision, LEDGER_WRAPPED);
}

static void undo_record(const struct decision *decision, const char *why)
{
	if (record_is_ours(decision))
		mend(decision, ACTION_REMOVE_RECORD,
		     decision->facts->record == RECORD_ABSENT ? NULL : why);
}

static void clear_up(const struct decision *decision)
{
	const char *const *notes = decision->facts->notes;
	const char *note = notes[LEDGER_RECORD] ? notes[LEDGER_RECORD] : notes[LEDGER_WRAPPED];

	undo_wrapping(decision);
	if (decision->facts->presence == JDK_NO_IMAGE)
		mend(decision, ACTION_REMOVE_RESTORED, NULL);
	undo_record(decision, "the package that had its jmods is gone");
	mend(decision, ACTION_REMOVE_NOTICE, NULL);
	plan_add(decision->topic, (struct step){ .action = ACTION_PRUNE_JDK, .note = (char *)note },
		 NULL);
	forget(decision, LEDGER_STRIPPED);
	forget(decision, LEDGER_RESTORED);
	forget(decision, LEDGER_RECORD);
}

static void decide_wrapping(const struct decision *decision)
{
	const struct jdk_facts *facts = decision->facts;

	if (facts->stock_is_packaged || is_unwanted(decision, decision->wishes->wrap)) {
		undo_wrapping(decision);
	} else if (decision->wishes->wrap && facts->has_jlink) {
		enter(decision, LEDGER_WRAPPED);
		mend(decision, ACTION_WRAP, facts->wrapped ? NULL : "its jlink is to be wrapped");
	}
}

/* A damaged record may be all that is left of some jmods, and a newer one is not ours to judge. */
static void leave_unreadable(const struct decision *decision)
{
	const struct step failure = { .health = HEALTH_FAILED, .unlogged = true };

	if (decision->facts->record_is_packaged)
		plan_note(decision->topic, HEALTH_PENDING,
			  "its record is a package's, and cannot be read");
	else if (decision->wishes->record || decision->wishes->strip || record_is_ours(decision))
		plan_add(decision->topic, failure, "%s; it was left alone",
			 decision->facts->why.text);
}

static void keep_recorded(const struct decision *decision)
{
	const struct jdk_facts *facts = decision->facts;
	bool current = facts->record == RECORD_OF_JMODS;

	if (!current && facts->record_is_packaged) {
		plan_note(decision->topic, HEALTH_PENDING,
			  "its record is a package's, and not of these jmods");
		return;
	}
	if (facts->half_upgraded) {
		plan_note(decision->topic, HEALTH_PENDING,
			  "its jmods and its lib/modules are not yet of one build");
		return;
	}

	if (!current || record_is_ours(decision) ||
	    (facts->ledger_lost && !facts->record_is_packaged))
		enter(decision, LEDGER_RECORD);
	if (decision->wishes->strip) {
		enter(decision, LEDGER_STRIPPED);
		mend(decision, ACTION_STRIP, "its jmods are to be stripped");
	} else if (!current) {
		mend(decision, ACTION_RECORD,
		     facts->record == RECORD_ABSENT ? "its jmods are not recorded"
						    : "its jmods are not those recorded");
	} else if (facts->record_holds_debug && record_is_ours(decision) &&
		   decision->wishes->certain) {
		mend(decision, ACTION_RECORD, "its record need not hold debug information");
	}
}

static void decide_with_jmods(const struct decision *decision)
{
	const struct jdk_wishes *wishes = decision->wishes;

	if (is_unwanted(decision, wishes->strip))
		forget_strip(decision);
	if (wishes->record || wishes->strip) {
		keep_recorded(decision);
	} else if (wishes->certain && decision->facts->record != RECORD_OF_IMAGE) {
		/* One that fits the image, and not these jmods, is the only way to some others. */
		undo_record(decision, "its record is no longer wanted");
		forget(decision, LEDGER_RECORD);
	}
}

static void unstrip(const struct decision *decision)
{
	mend(decision, ACTION_UNSTRIP, "its jmods are to be restored");
	forget_strip(decision);
	if (!record_is_ours(decision))
		return;
	if (!decision->wishes->record) {
		undo_record(decision, "its record is no longer wanted");
		forget(decision, LEDGER_RECORD);
	} else {
		mend(decision, ACTION_RECORD, NULL);
	}
}

static void decide_without_jmods(const struct decision *decision)
{
	const struct jdk_facts *facts = decision->facts;
	const char *note = facts->notes[LEDGER_RECORD];
	bool stripped = is_entered(decision, LEDGER_STRIPPED);
	bool undoing = stripped && is_unwanted(decision, decision->wishes->strip);
	bool can_restore = facts->record != RECORD_ABSENT &&
			   facts->record != RECORD_OF_OTHER_BUILD && facts->has_jlink;

	if (facts->record_is_packaged && !facts->owned) {
		/* An upgrade has brought a JDK that was stripped when it was built. */
		forget_strip(decision);
	} else if (undoing && (facts->jmods == PACKAGED_RESTORED || can_restore)) {
		unstrip(decision);
	} else if (facts->record == RECORD_ABSENT) {
		forget_strip(decision);
		forget(decision, LEDGER_RECORD);
	} else if (facts->record == RECORD_OF_OTHER_BUILD) {
		plan_note(decision->topic, HEALTH_PENDING,
			  "its record is of another build, whose jmods are gone");
	} else if (!facts->has_jlink) {
		if (stripped || note)
			plan_note(
				decision->topic, HEALTH_PENDING,
				"its jlink is missing, and its record is the only way to its jmods");
	} else if (decision->wishes->strip && facts->jmods != PACKAGED_RESTORED) {
		/* It was stripped by us, though the ledger may be lost, or half by us. */
		enter(decision, LEDGER_STRIPPED);
		if (facts->has_leftovers || (!facts->has_notice && !facts->under_apk))
			mend(decision, ACTION_STRIP, "its jmods are to be stripped");
	} else if (note && !stripped && !facts->owned && streq(note, "unknown")) {
		plan_enter(decision->topic, LEDGER_RECORD, NOTE_NEEDED);
	}
}

/* An update may change only a library, which the stamp does not show and the record does. */
static const char *why_retire(const struct decision *decision)
{
	const struct jdk_facts *facts = decision->facts;
	const char *note = facts->notes[LEDGER_RESTORED];

	if (facts->jmods == PACKAGED_STALE)
		return "its restored jmods are of an older JDK";
	/* A package may have brought the very same bytes. */
	if (!note || facts->jmods == PACKAGED_ORIGINAL || facts->owned)
		return NULL;
	/* Without a sound record they are the only copy, unless they have outlived their jlink. */
	if (facts->has_jlink &&
	    (facts->record == RECORD_ABSENT || facts->record == RECORD_UNREADABLE))
		return NULL;
	if (is_unwanted(decision, decision->wishes->restore))
		return "its restored jmods are no longer wanted";
	return decision->wishes->restore && !streq(note, facts->record_digest)
		       ? "its restored jmods are of another record"
		       : NULL;
}

static void decide_restoring(const struct decision *decision)
{
	const struct jdk_facts *facts = decision->facts;
	const char *retire = why_retire(decision);
	bool are_there = facts->jmods == PACKAGED_RESTORED && !retire && !*facts->lacking;

	if (retire)
		mend(decision, ACTION_RETIRE, retire);
	if (retire || facts->jmods == PACKAGED_ORIGINAL)
		forget(decision, LEDGER_RESTORED);

	/* Jmods that refresh has stripped come back as their package's own. */
	if (!decision->wishes->restore || facts->jmods == PACKAGED_ORIGINAL || !facts->has_jlink ||
	    (is_entered(decision, LEDGER_STRIPPED) && !facts->record_is_packaged))
		return;
	if (facts->record != RECORD_OF_IMAGE || facts->purged) {
		plan_note(decision->topic, HEALTH_PENDING,
			  "its jmods cannot be restored without a record of this build");
		return;
	}
	if (retire || !is_entered(decision, LEDGER_RESTORED))
		plan_enter(decision->topic, LEDGER_RESTORED, facts->record_digest);
	if (!are_there)
		mend(decision, ACTION_RESTORE, "its jmods are to be restored");
}

static void decide_whole(const struct decision *decision)
{
	const struct jdk_facts *facts = decision->facts;

	if (facts->killed)
		mend(decision, ACTION_TIDY_JDK, NULL);
	if (facts->local_superseded)
		mend(decision, ACTION_REMOVE_LOCAL,
		     "a package has brought its own record or wrappers");
	else if (facts->needs_local_names && facts->record != RECORD_ABSENT &&
		 !facts->record_is_local && record_is_ours(decision))
		mend(decision, ACTION_MAKE_LOCAL, "its record is in the way of any package's");
	if (facts->record_is_packaged)
		forget(decision, LEDGER_RECORD);
	decide_restoring(decision);

	if (facts->purged && !facts->has_jlink && facts->jmods != PACKAGED_RESTORED) {
		clear_up(decision);
		return;
	}
	/* The wrapper comes first, so that jlink works at every moment. */
	decide_wrapping(decision);
	if (facts->purged && facts->jmods != PACKAGED_RESTORED) {
		undo_record(decision, "the package that had its jmods is gone");
		forget_strip(decision);
		forget(decision, LEDGER_RECORD);
	} else if (facts->record == RECORD_UNREADABLE) {
		leave_unreadable(decision);
	} else if (facts->jmods != PACKAGED_ORIGINAL) {
		decide_without_jmods(decision);
	} else if (*facts->lacking) {
		plan_note(decision->topic, HEALTH_PENDING, "%s" JMOD_SUFFIX " is not installed",
			  facts->lacking);
	} else {
		decide_with_jmods(decision);
	}
}

/* Whatever we have left in it is of the JDK that was there before. */
static void decide_too_new(const struct decision *decision)
{
	if (decision->facts->has_jlink && !decision->facts->wrapped)
		undo_wrapping(decision);
	else
		decide_wrapping(&(struct decision){
			decision->topic, decision->facts,
			&(struct jdk_wishes){
				.certain = is_unwanted(decision, decision->wishes->wrap) } });
	if (decision->facts->jmods == PACKAGED_ORIGINAL || decision->facts->purged) {
		undo_record(decision, "its record is of an older JDK");
		forget_strip(decision);
		forget(decision, LEDGER_RECORD);
	}
	plan_note(decision->topic, HEALTH_SKIPPED, "%s", decision->facts->why.text);
}

/* A JDK that apk never had may only have moved, and then still needs a record that is outside it.
 */
static void forget_gone(const struct decision *decision)
{
	const char *note = decision->facts->notes[LEDGER_RECORD];

	if (decision->facts->under_apk && note &&
	    (!is_entered(decision, LEDGER_STRIPPED) || decision->facts->owned ||
	     streq(note, "apk")))
		plan_quietly(decision->topic, ACTION_REMOVE_OUTER_RECORD);
	for (enum ledger_kind kind = 0; kind < LEDGER_KIND_COUNT; kind++)
		if (ledger_kind_is_of_jmods(kind))
			forget(decision, kind);
}

static bool saves_space(const struct jdk_facts *facts)
{
	return facts->presence == JDK_WHOLE && facts->jmods == PACKAGED_ABSENT && !facts->purged &&
	       facts->record == RECORD_OF_IMAGE &&
	       (facts->has_jlink || facts->owned || facts->notes[LEDGER_STRIPPED]);
}

static void describe(const struct topic *topic, const struct jdk_facts *facts)
{
	const char *debug = facts->record_omits_debug ? " without debug information" : "";

	if (saves_space(facts))
		plan_note(topic, HEALTH_CURRENT, "stripped%s, which saves %.1f MB%s%s",
			  facts->wrapped && facts->has_jlink ? " and wrapped" : "",
			  (double)(facts->jmods_size - facts->record_size) / 1e6,
			  *debug ? "; its record is" : "", debug);
	else if (facts->jmods == PACKAGED_ABSENT)
		plan_note(topic, HEALTH_CURRENT, "has no jmods to record");
	else
		plan_note(topic, HEALTH_CURRENT, "has %s jmods%s%s",
			  facts->jmods == PACKAGED_ORIGINAL ? "its" : "restored",
			  facts->record != RECORD_ABSENT ? ", and a record" : "", debug);
}

static bool shows_any(const struct plan *plan, size_t first)
{
	for (size_t i = first; i < plan->steps.count; i++)
		if (plan->steps.items[i].detail)
			return true;
	return false;
}

void jdk_decide(const struct topic *topic, const struct jdk_facts *facts,
		const struct jdk_wishes *wishes)
{
	const struct decision decision = { topic, facts, wishes };
	size_t first = topic->plan->steps.count;
	bool entered = facts->notes[LEDGER_WRAPPED] || facts->notes[LEDGER_STRIPPED] ||
		       facts->notes[LEDGER_RECORD] || facts->notes[LEDGER_RESTORED];

	if (saves_space(facts))
		topic->plan->footprint.saved += facts->jmods_size - facts->record_size;
	else
		topic->plan->footprint.records += facts->record_size;

	switch (facts->presence) {
	case JDK_WHOLE:
		decide_whole(&decision);
		if (!shows_any(topic->plan, first))
			describe(topic, facts);
		break;
	case JDK_NO_IMAGE:
		/* Jmods that were restored by hand are of no use without their JDK either. */
		if (entered ? facts->purged : facts->is_husk && facts->jmods == PACKAGED_STALE)
			clear_up(&decision);
		else if (entered)
			plan_note(topic, HEALTH_PENDING,
				  "its lib/modules is missing, and it may not be gone for good");
		break;
	case JDK_TOO_NEW:
		decide_too_new(&decision);
		break;
	case JDK_EXPOSED:
		plan_note(topic, HEALTH_SKIPPED, EXPOSED_TEXT);
		break;
	case JDK_GONE:
		forget_gone(&decision);
		break;
	}
}
