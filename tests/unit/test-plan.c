/* refresh's decisions about a JDK, which need no root and no file; and the sizes that it reads. */
#include "base/size.h"
#include "base/text.h"
#include "system/jdk-facts.h"
#include "unit.h"

static void decide(const struct jdk_facts *facts, struct jdk_wishes wishes, struct plan *plan)
{
	jdk_decide(&(struct topic){ plan, JOB_JMODS, "/jdk", "/jdk" }, facts, &wishes);
	CHECK(plan_status(plan) == 0);
}

/* The actions, in order, up to ACTION_NONE. */
static void check_plan(const struct jdk_facts *facts, struct jdk_wishes wishes,
		       const enum action *wanted)
{
	_cleanup_plan_ struct plan plan = { 0 };

	decide(facts, wishes, &plan);
	for (size_t i = 0; i < plan.steps.count; i++)
		if (plan.steps.items[i].action != ACTION_NONE)
			CHECK(plan.steps.items[i].action == *wanted++);
	CHECK(*wanted == ACTION_NONE);
}

#define ACTIONS(...) ((const enum action[]){ __VA_ARGS__, ACTION_NONE })

static void test_life_of_a_jdk(void)
{
	const struct jdk_wishes usual = { .record = true, .certain = true };
	const struct jdk_wishes all = { true, true, true, .certain = true };
	struct jdk_facts facts = { .jmods = PACKAGED_ORIGINAL, .has_jlink = true };

	check_plan(&facts, usual, ACTIONS(ACTION_ENTER, ACTION_RECORD));
	facts.notes[LEDGER_RECORD] = "none";
	facts.record = RECORD_OF_JMODS;
	check_plan(&facts, usual, ACTIONS(ACTION_NONE));
	check_plan(&facts, all, ACTIONS(ACTION_ENTER, ACTION_WRAP, ACTION_ENTER, ACTION_STRIP));

	facts.notes[LEDGER_STRIPPED] = "none";
	facts.jmods = PACKAGED_ABSENT;
	facts.record = RECORD_OF_IMAGE;
	check_plan(&facts, (struct jdk_wishes){ .record = true }, ACTIONS(ACTION_NONE));
	check_plan(&facts, (struct jdk_wishes){ .certain = true },
		   ACTIONS(ACTION_UNSTRIP, ACTION_REMOVE_NOTICE, ACTION_FORGET,
			   ACTION_REMOVE_RECORD, ACTION_FORGET));
	facts.presence = JDK_NO_IMAGE;
	check_plan(&facts, (struct jdk_wishes){ .certain = true }, ACTIONS(ACTION_NONE));
}

static bool toss(void)
{
	return random_below(2);
}

static struct jdk_facts random_facts(void)
{
	struct jdk_facts facts = {
		.presence = toss() ? JDK_WHOLE : (enum jdk_presence)random_below(JDK_GONE + 1),
		.jmods = (enum packaged_state)random_below(PACKAGED_STALE + 1),
		.record = (enum record_state)random_below(RECORD_UNREADABLE + 1),
	};
	bool *const switches[] = {
		&facts.ledger_lost,        &facts.killed,    &facts.has_leftovers,
		&facts.half_upgraded,      &facts.owned,     &facts.purged,
		&facts.record_is_packaged, &facts.has_jlink, &facts.record_holds_debug,
		&facts.stock_is_packaged,  &facts.wrapped,   &facts.needs_local_names,
		&facts.has_notice,         &facts.under_apk,
	};

	for (size_t i = 0; i < ARRAY_SIZE(switches); i++)
		*switches[i] = toss();
	for (enum ledger_kind kind = LEDGER_WRAPPED; kind < LEDGER_KIND_COUNT; kind++)
		facts.notes[kind] = toss() ? "unknown" : NULL;
	facts.lacking[0] = toss() ? 'm' : '\0';
	return facts;
}

static void test_promises(void)
{
	for (int round = 0; round < 200000; round++) {
		const struct jdk_facts facts = random_facts();
		const struct jdk_wishes wishes = { toss(), toss(), toss(), toss(), toss(), toss() };
		_cleanup_plan_ struct plan plan = { 0 };

		decide(&facts, wishes, &plan);
		if (plan_has_action(&plan, ACTION_REMOVE_RECORD)) {
			CHECK(facts.notes[LEDGER_RECORD] && !facts.record_is_packaged);
			CHECK(facts.purged || facts.jmods == PACKAGED_ORIGINAL ||
			      plan_has_action(&plan, ACTION_UNSTRIP));
		}
		if (plan_has_action(&plan, ACTION_STRIP))
			CHECK(wishes.strip && facts.record != RECORD_UNREADABLE &&
			      !(facts.half_upgraded && facts.jmods == PACKAGED_ORIGINAL));
		if (plan_has_action(&plan, ACTION_RECORD))
			CHECK(!facts.record_is_packaged && facts.record != RECORD_UNREADABLE);
		if (plan_has_action(&plan, ACTION_UNSTRIP))
			CHECK(wishes.certain && facts.notes[LEDGER_STRIPPED]);
		if (plan_has_action(&plan, ACTION_RETIRE) && facts.jmods != PACKAGED_STALE)
			CHECK(facts.notes[LEDGER_RESTORED] && !facts.owned &&
			      facts.jmods != PACKAGED_ORIGINAL &&
			      (!facts.has_jlink || (facts.record != RECORD_ABSENT &&
						    facts.record != RECORD_UNREADABLE)));
		if (plan_has_action(&plan, ACTION_RESTORE))
			CHECK(wishes.restore && facts.record == RECORD_OF_IMAGE);
		if (plan_has_action(&plan, ACTION_UNWRAP))
			CHECK(facts.notes[LEDGER_WRAPPED] && !facts.stock_is_packaged);
		for (size_t i = 0; facts.presence == JDK_EXPOSED && i < plan.steps.count; i++)
			CHECK(plan.steps.items[i].action == ACTION_NONE);
	}
}

static void test_sizes(void)
{
	static const struct {
		const char *text;
		uint64_t size;
	} good[] = {
		{ "0", 0 },
		{ "512B", 512 },
		{ "2k", 2048 },
		{ "1.5G", 3 << 29 },
		{ " 0.25 MiB\r", 1 << 18 },
		{ "3TB", UINT64_C(3) << 40 },
		{ "1.9999999999999999999999K", 2047 },
	};
	static const char *const bad[] = { "",   "G",   "1.5",  "1,5G", "-1",   "1.G",      ".5G",
					   "1X", "1Gi", "1GBB", "0x10", "1 2K", "9999999T", "1e3" };
	struct cause cause;
	uint64_t size;

	for (size_t i = 0; i < ARRAY_SIZE(good); i++)
		CHECK(size_parse(good[i].text, &size, &cause) == 0 && size == good[i].size);
	for (size_t i = 0; i < ARRAY_SIZE(bad); i++)
		CHECK(size_parse(bad[i], &size, &cause) == -EINVAL && strstr(cause.text, bad[i]));
}

int main(void)
{
	test_life_of_a_jdk();
	test_promises();
	test_sizes();
	return 0;
}
