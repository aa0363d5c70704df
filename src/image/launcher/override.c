/*
 * java ranks its command line above the variables, which are all that an operator can set. So the
 * launcher leaves out an option of the build if a variable has one for the same setting.
 */
#include "base/size.h"
#include "base/text.h"
#include "image/launcher/launch.h"

#define MAX_HEAP "-Xmx* -XX:MaxHeapSize=*"
#define MIN_HEAP "-Xms* -XX:InitialHeapSize=* -XX:MinHeapSize=*"
#define COLLECTORS \
	"-XX:+UseSerialGC -XX:+UseParallelGC -XX:+UseG1GC -XX:+UseZGC -XX:+UseShenandoahGC -XX:+UseEpsilonGC -XX:+UseConcMarkSweepGC"

/* Each is the spellings of one setting. */
static const char *const settings[] = {
	(MAX_HEAP " -XX:MaxRAMPercentage=*"),
	(MIN_HEAP " -XX:InitialRAMPercentage=*"),
	"-Xss* -XX:ThreadStackSize=*",
	"-Xmn* -XX:NewSize=*",
	(COLLECTORS),
	"-ea -da -enableassertions -disableassertions",
	"-esa -dsa -*ablesystemassertions",
	"-Xint -Xcomp -Xmixed",
	"-Xshare:*",
	"-Xverify* -noverify",
	"-agentlib:jdwp* -Xrunjdwp*",
	"--illegal-access=*",
	"--illegal-native-access=*",
	"--sun-misc-unsafe-memory-access=*",
	"--finalization=*",
};

/* Every one of these counts, however many there are. */
#define ADDITIVE "-XX:CompileCommand=* -XX:On*Error=* -XX:StartFlightRecording*"

static bool is_any(const char *patterns, const char *option)
{
	return text_any_of(patterns, text_matches, span_of(option));
}

/* The name of a property or of a flag, or of the classes whose assertions OPTION sets; or nothing.
 */
static struct span name_of(const char *option)
{
	size_t start = starts_with(option, "-D") ? 1 : strcspn(option, ":");

	if (!is_any("-D* -XX:* -[de]a:* -*ableassertions:*", option) || is_any(ADDITIVE, option))
		return span_of("");
	start += strspn(option + start, ":+-");
	return span_slice(span_of(option), start, start + strcspn(option + start, "="));
}

static uint64_t size_of(const char *option)
{
	struct cause cause;
	uint64_t size;

	return size_parse(option + strcspn(option, "0123456789"), &size, &cause) < 0 ? 0 : size;
}

/* java would not start with a heap whose least size is above its largest. */
static bool clashes(const char *least, const char *largest)
{
	return is_any(MIN_HEAP, least) && is_any(MAX_HEAP, largest) &&
	       size_of(least) > size_of(largest);
}

static bool overrides(const char *given, const char *option)
{
	for (size_t i = 0; i < ARRAY_SIZE(settings); i++)
		if (is_any(settings[i], given) && is_any(settings[i], option))
			return true;
	return (name_of(given).size > 0 && span_equal(name_of(given), name_of(option))) ||
	       clashes(option, given) || clashes(given, option);
}

bool option_is_overridden(const char *option, const struct strings *given)
{
	for (size_t i = 0; i < given->count; i++)
		if (overrides(given->items[i], option))
			return true;
	return false;
}
