#include "system/plan.h"

#include <stdarg.h>
#include <stdio.h>

static void step_release(struct step *step)
{
	free(step->subject);
	free(step->detail);
	free(step->path);
	free(step->note);
}

void plan_release(struct plan *plan)
{
	for (size_t i = 0; i < plan->steps.count; i++)
		step_release(&plan->steps.items[i]);
	free(plan->steps.items);
	*plan = (struct plan){ 0 };
}

void plan_take(struct plan *plan, struct plan *other)
{
	for (size_t i = 0; i < other->steps.count; i++) {
		struct step *added = ARRAY_ADD(&plan->steps);

		if (!added) {
			plan->failed = true;
			break;
		}
		*added = other->steps.items[i];
		other->steps.items[i] = (struct step){ 0 };
	}
	plan->footprint.saved += other->footprint.saved;
	plan->footprint.databases += other->footprint.databases;
	plan->footprint.records += other->footprint.records;
	plan->footprint.archives += other->footprint.archives;
	plan_release(other);
}

bool plan_has(const struct plan *plan, enum health health)
{
	for (size_t i = 0; i < plan->steps.count; i++)
		if (plan->steps.items[i].health == health)
			return true;
	return false;
}

bool plan_has_action(const struct plan *plan, enum action action)
{
	for (size_t i = 0; i < plan->steps.count; i++)
		if (plan->steps.items[i].action == action)
			return true;
	return false;
}

void plan_add(const struct topic *topic, struct step step, const char *format, ...)
{
	struct step *added = NULL;
	va_list arguments;

	step.job = topic->job;
	step.subject = strdup(topic->subject);
	step.path = strdup(topic->path ? topic->path : "");
	step.note = strdup(step.note ? step.note : "");
	va_start(arguments, format);
	if (format && vasprintf(&step.detail, format, arguments) < 0)
		step.detail = NULL;
	va_end(arguments);

	if (step.subject && step.path && step.note && (step.detail || !format))
		added = ARRAY_ADD(&topic->plan->steps);
	if (added) {
		*added = step;
		return;
	}
	step_release(&step);
	topic->plan->failed = true;
}

void plan_quietly(const struct topic *topic, enum action action)
{
	plan_add(topic, (struct step){ .action = action }, NULL);
}

void plan_enter(const struct topic *topic, enum ledger_kind kind, const char *note)
{
	plan_add(topic, (struct step){ .action = ACTION_ENTER, .kind = kind, .note = (char *)note },
		 NULL);
}

void plan_forget(const struct topic *topic, enum ledger_kind kind)
{
	plan_add(topic, (struct step){ .action = ACTION_FORGET, .kind = kind }, NULL);
}

void plan_settle(const struct topic *topic, int r)
{
	if (r == -ENOMEM)
		topic->plan->failed = true;
	else if (r < 0)
		plan_note(topic, HEALTH_FAILED, "the message on stderr says why");
}
