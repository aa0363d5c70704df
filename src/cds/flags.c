#include "cds/flags.h"

#include <fnmatch.h>

#include "base/text.h"
#include "cds/layout.h"
#include "java/release.h"

enum effect {
	HARMLESS = 0,
	SHAPING = 1,
	LAYOUT = 2,
	CDS = 4,
	OBSTACLE = 8,
	/* It edits the graph of modules, and a JDK that finds that done in an archive omits its
	 * warnings. */
	MODULE_EDIT = 16,
	NO_AOT = 32,
	NO_LAYER = 64,
	/* It is LAYOUT if the heap is too large for compressed pointers, and otherwise harmless. */
	HEAP_SIZE = 128,
	IN_DOUBT = 256,
	/* It runs code or a command, or writes a file. */
	ACTS = 512,
};

/* The first match counts. */
static const struct {
	const char *pattern;
	unsigned effect;
} rules[] = {
	{ "-Djava.system.class.loader=*", OBSTACLE },
	{ "-Djava.home=*", OBSTACLE },
	{ "-Duser.dir=*", OBSTACLE },
	/* These two have a say in how an archived class gets its CodeSource. */
	{ "-Dsun.boot.library.path=*", OBSTACLE },
	{ "-Djava.nio.file.spi.DefaultFileSystemProvider*", OBSTACLE },
	{ "-Djdk.internal.lambda.*", OBSTACLE },
	{ "-Djdk.module.*", OBSTACLE },
	{ "-Djdk.util.jar.*", OBSTACLE },
	{ "-Djdk.net.URLClassPath.*", OBSTACLE },
	{ "-Dsun.misc.URLClassPath.*", OBSTACLE },
	{ "-Djava.security.manager=*allow", NO_AOT },
	{ "-Djava.security.manager*", IN_DOUBT | NO_AOT },
	{ "-Djava.lang.invoke.*", IN_DOUBT },
	{ "-Djdk.jar.*", IN_DOUBT },
	{ "-Djdk.util.zip.*", IN_DOUBT },
	/* An agent that attaches later would not see the classes of an AOT cache being loaded. */
	{ "-Djdk.attach.allowAttachSelf*", NO_AOT },
	{ "-XX:+EnableDynamicAgentLoading", NO_AOT | NO_LAYER },
	{ "-Dcom.sun.management*", ACTS | NO_AOT },
	{ "-D*", HARMLESS },

	{ "--class-path=*", HARMLESS },
	{ "--module-path=*", NO_AOT },
	{ "--add-modules=*", SHAPING },
	{ "--add-*", SHAPING | MODULE_EDIT | NO_AOT },
	{ "--illegal-*", SHAPING | MODULE_EDIT | NO_AOT },
	{ "--enable-native-access=ALL-UNNAMED", SHAPING },
	{ "--enable-native-access=*", SHAPING | MODULE_EDIT },
	{ "--enable-final-field-mutation=*", SHAPING | MODULE_EDIT | NO_AOT },
	{ "--enable-preview", SHAPING },
	{ "--finalization=enabled", HARMLESS },
	{ "--sun-misc-unsafe-memory-access=*", HARMLESS },

	/* For an agent, HotSpot reads each archived class from its jar again, and crashes if the
	   jar has gone. What a debugger asks to be kept of a class, a dump has dropped. */
	{ "-javaagent:*", ACTS | IN_DOUBT | NO_AOT | NO_LAYER },
	{ "-agent*", ACTS | IN_DOUBT | NO_AOT | NO_LAYER },
	{ "-Xrun*", ACTS | IN_DOUBT | NO_AOT | NO_LAYER },
	{ "-XX:*FlightRecord*", ACTS | NO_AOT | NO_LAYER },

	{ "-Xshare:*", CDS },
	{ "-XX:*Shared[ABCS]*", CDS },
	{ "-XX:*Archive*", CDS },
	{ "-XX:*AOT*", CDS },
	{ "-XX:*CDS*", CDS },
	{ "-XX:DumpLoadedClassList=*", CDS },
	{ "-XX:?RecordDynamicDumpInfo", CDS },
	{ "-XX:Flags=*", OBSTACLE },
	{ "-XX:VMOptionsFile=*", OBSTACLE },
	{ "-XX:+Print*Flags*", OBSTACLE },
	{ "-XX:+PrintVMOptions", OBSTACLE },

	{ "-Xmx*", HEAP_SIZE },
	{ "-Xms*", HEAP_SIZE },
	{ "-XX:MaxHeapSize=*", HEAP_SIZE },
	{ "-XX:?UseZGC", LAYOUT },
	{ "-XX:?UseCompressed*", LAYOUT },
	{ "-XX:?UseCompactObjectHeaders", LAYOUT },
	{ "-XX:?CompactStrings", LAYOUT | NO_LAYER },
	{ "-XX:ObjectAlignmentInBytes=*", LAYOUT | NO_LAYER },
	{ "-XX:*Contended*", SHAPING | IN_DOUBT | NO_LAYER },
	{ "-XX:?Use*GC", SHAPING },
	{ "-XX:?ZGenerational", SHAPING },
	{ "-XX:?Unlock*VMOptions", SHAPING },
	{ "-XX:?IgnoreUnrecognizedVMOptions", SHAPING },
	{ "-XX:MaxRAM*", SHAPING },
	{ "-XX:?BytecodeVerification*", SHAPING },
	{ "-Xverify*", SHAPING },
	{ "-noverify", SHAPING },
	{ "-client", SHAPING },

	{ "-XX:*Tiered*", HARMLESS },
	{ "-XX:*OutOfMemoryError*", ACTS },
	{ "-XX:OnError=*", ACTS },
	{ "-XX:?UsePerfData", HARMLESS },
	{ "-XX:*", IN_DOUBT | NO_LAYER },

	{ "-Xss*", HARMLESS },
	{ "-Xmn*", HARMLESS },
	{ "-Xlog", HARMLESS },
	{ "-Xlog:help", OBSTACLE },
	{ "-Xlog[:g]*", ACTS },
	{ "-Xbatch", HARMLESS },
	{ "-Xcheck:jni", HARMLESS },
	{ "-Xcomp", HARMLESS },
	{ "-Xint", HARMLESS },
	{ "-Xmixed", HARMLESS },
	{ "-Xnoclassgc", HARMLESS },
	{ "-Xrs", HARMLESS },
	{ "-[de]a", HARMLESS },
	{ "-[de]a:*", HARMLESS },
	/* An AOT cache holds classes of the JDK that have read their status already. */
	{ "-[de]sa", NO_AOT },
	{ "-*ablesystemassertions", NO_AOT },
	{ "-*able*assertions*", HARMLESS },
	{ "-server", HARMLESS },
	{ "-splash:*", HARMLESS },

	{ "-verbose*", HARMLESS },
};

/* The -XX options that tune memory, the compilers or reports, and do not reach a parsed class. */
static const char *const tuning[] = {
	"*GC*",
	"*G1*",
	"Z[A-Z]*",
	"[+-]Z[A-Z]*",
	"*Shenandoah*",
	"*CMS*",
	"*HeapSize=*",
	"*HeapFreeRatio=*",
	"*HeapOccupancyPercent=*",
	"*HeapDump*",
	"*RAMPercentage=*",
	"*NewSize=*",
	"NewRatio=*",
	"*SurvivorRatio=*",
	"*TenuringThreshold=*",
	"*MetaspaceSize=*",
	"MaxDirectMemorySize=*",
	"*StackSize=*",
	"SoftRefLRUPolicyMSPerMB=*",
	"?AlwaysPreTouch",
	"?ParallelRefProcEnabled",
	"?UseStringDeduplication",
	"?UseLargePages",
	"?UseTransparentHugePages",
	"?UseNUMA",
	"?UseContainerSupport",
	"ActiveProcessorCount=*",
	"*CodeCache*",
	"CICompilerCount=*",
	"CompileCommand=*",
	"*CompileThreshold*",
	"*Inline*",
	"ErrorFile=*",

	"NativeMemoryTracking=*",
	"?OmitStackTraceInFastThrow",
	"?ShowCodeDetailsInExceptionMessages",
	"MaxJavaStackTraceDepth=*",
	"?PerfDisableSharedMem",
	"?DisableAttachMechanism",
	"?EnableDynamicAgentLoading",
};

static bool is_tuning(const char *option)
{
	for (size_t i = 0; starts_with(option, "-XX:") && i < ARRAY_SIZE(tuning); i++)
		if (fnmatch(tuning[i], option + strlen("-XX:"), 0) == 0)
			return true;
	return false;
}

static unsigned effect_of(const char *option)
{
	for (size_t i = 0; i < ARRAY_SIZE(rules); i++) {
		if (fnmatch(rules[i].pattern, option, 0) != 0)
			continue;
		if (rules[i].effect == HEAP_SIZE)
			return heap_is_large(option) ? LAYOUT : HARMLESS;
		return is_tuning(option) ? rules[i].effect & ~(unsigned)IN_DOUBT : rules[i].effect;
	}
	return OBSTACLE;
}

static void note(const char **first, const char *option, unsigned applies)
{
	if (applies && !*first)
		*first = option;
}

static int add_option(struct flags *flags, const char *option, unsigned effect)
{
	note(&flags->cds, option, effect & CDS);
	note(&flags->obstacle, option, effect & OBSTACLE);
	note(&flags->in_doubt, option, effect & IN_DOUBT);
	note(&flags->no_aot, option, effect & NO_AOT);
	note(&flags->no_layer, option, effect & NO_LAYER);
	if ((effect & (SHAPING | LAYOUT)) && strings_add(&flags->shaping, option) < 0)
		return -ENOMEM;
	return effect & LAYOUT ? strings_add(&flags->layout, option) : 0;
}

/* Every JVM of the image has these, that of a dump too. */
static int add_image_option(struct flags *flags, const char *option, bool exact)
{
	unsigned effect = effect_of(option);

	if ((effect & ACTS) || (exact && (effect & MODULE_EDIT)))
		return add_option(flags, option, OBSTACLE);
	return add_option(flags, option, exact ? effect : effect & LAYOUT);
}

/*
 * The JDK warns of such a module as it builds the graph. Its own tools add only the default
 * ones.
 */
static bool may_add_incubator(const char *option)
{
	return starts_with(option, "--add-modules=") && !streq(option, "--add-modules=ALL-DEFAULT");
}

/* An exact dump is not given the module path, so it could not resolve those modules. */
static bool is_only_for_run(const struct java_command *command, const char *option)
{
	return (effect_of(option) & MODULE_EDIT) ||
	       (starts_with(option, "--add-modules=") &&
		java_command_value(command, MODULE_PATH_OPTION));
}

int flags_for_dump(const struct java_command *command, struct strings *options)
{
	const char *option;

	for (size_t i = 0; (option = java_command_option(command, i)); i++)
		if ((effect_of(option) & (SHAPING | LAYOUT)) && !is_only_for_run(command, option) &&
		    strings_add(options, option) < 0)
			return -ENOMEM;
	return java_command_value(command, MODULE_PATH_OPTION)
		       ? strings_add(options, MODULE_PATH_OPTION)
		       : 0;
}

struct span option_name(const char *option)
{
	size_t start = starts_with(option, "-XX:") || starts_with(option, "-Xshare:")
			       ? strcspn(option, ":") + 1
			       : 0;

	return span_slice(span_of(option), 0, start + strcspn(option + start, ":="));
}

bool option_acts(const char *option)
{
	return effect_of(option) & ACTS;
}

const char *quiet_option(unsigned release)
{
	return release_has(release, AOT_CACHES) ? "-Xlog:cds*=off,aot*=off" : "-Xlog:cds*=off";
}

bool cds_is_verbose(void)
{
	const char *verbose = getenv(VERBOSE_VARIABLE);

	return verbose && *verbose && !streq(verbose, "0");
}

int flags_read(const struct strings *image, const struct java_command *command, bool exact,
	       struct flags *flags)
{
	bool has_modules = java_command_value(command, MODULE_PATH_OPTION);
	bool may_warn = false;
	const char *option;

	for (size_t i = 0; i < image->count; i++)
		if (add_image_option(flags, image->items[i], exact) < 0)
			return -ENOMEM;
	for (size_t i = 0; (option = java_command_option(command, i)); i++) {
		unsigned effect = effect_of(option);

		if (exact && is_only_for_run(command, option))
			effect = NO_AOT | NO_LAYER;
		else if (exact && may_add_incubator(option))
			effect |= NO_AOT;
		may_warn |= may_add_incubator(option);
		if (add_option(flags, option, effect) < 0)
			return -ENOMEM;
	}
	if (exact && !has_modules && may_warn && strings_add(&flags->shaping, NO_GRAPH_OPTION) < 0)
		return -ENOMEM;
	strings_sort(&flags->layout);
	return 0;
}

const char *flags_rule_out(const struct flags *flags)
{
	return flags->obstacle ? flags->obstacle : flags->cds ? flags->cds : flags->in_doubt;
}

void flags_release(struct flags *flags)
{
	strings_release(&flags->shaping);
	strings_release(&flags->layout);
}
