#include "cds/flags.h"

#include <fnmatch.h>

#include "base/size.h"
#include "base/text.h"

enum effect {
	HARMLESS = 0,
	SHAPING = 1,
	LAYOUT = 2,
	CDS = 4,
	OBSTACLE = 8,
	JAVA_AGENT = 16,
	NO_AOT = 32,
	NO_LAYER = 64,
	/* It is LAYOUT if the heap is too large for compressed pointers, and otherwise harmless. */
	HEAP_SIZE = 128,
	IN_DOUBT = 256,
};

#define LARGE_HEAP (31ULL << 30)

/* The first match counts. */
static const struct {
	const char *pattern;
	unsigned effect;
} rules[] = {
	{ "-Djava.system.class.loader=*", OBSTACLE },
	{ "-Djava.home=*", OBSTACLE },
	{ "-Duser.dir=*", OBSTACLE },
	{ "-Djdk.internal.lambda.*", OBSTACLE },
	{ "-Djdk.module.*", OBSTACLE },
	{ "-Djdk.util.jar.*", OBSTACLE },
	{ "-Djdk.net.URLClassPath.*", OBSTACLE },
	{ "-Dsun.misc.URLClassPath.*", OBSTACLE },
	{ "-Djava.security.manager*", NO_AOT },
	{ "-Dcom.sun.management*", NO_AOT },
	{ "-D*", HARMLESS },

	{ "--class-path=*", HARMLESS },
	{ "--module-path=*", NO_AOT },
	{ "--add-modules=*", SHAPING },
	{ "--add-*", SHAPING | NO_AOT },
	{ "--illegal-*", SHAPING | NO_AOT },
	{ "--enable-native-access=*", SHAPING },
	{ "--enable-preview", SHAPING },
	{ "--finalization=enabled", HARMLESS },
	{ "--sun-misc-unsafe-memory-access=*", HARMLESS },

	{ "-javaagent:*", JAVA_AGENT | NO_AOT | NO_LAYER },
	/* What a debugger asks to be kept of a class, a dump has dropped. */
	{ "-agent*", IN_DOUBT | NO_AOT | NO_LAYER },
	{ "-Xrun*", IN_DOUBT | NO_AOT | NO_LAYER },
	{ "-XX:*FlightRecord*", NO_AOT | NO_LAYER },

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
	{ "-XX:*OutOfMemoryError*", HARMLESS },
	{ "-XX:?UsePerfData", HARMLESS },
	{ "-XX:*", IN_DOUBT | NO_LAYER },

	{ "-Xss*", HARMLESS },
	{ "-Xmn*", HARMLESS },
	{ "-Xlog", HARMLESS },
	{ "-Xlog:help", OBSTACLE },
	{ "-Xlog[:g]*", HARMLESS },
	{ "-Xbatch", HARMLESS },
	{ "-Xcheck:jni", HARMLESS },
	{ "-Xcomp", HARMLESS },
	{ "-Xint", HARMLESS },
	{ "-Xmixed", HARMLESS },
	{ "-Xnoclassgc", HARMLESS },
	{ "-Xrs", HARMLESS },
	{ "-[de]a", HARMLESS },
	{ "-[de]a:*", HARMLESS },
	{ "-[de]sa", HARMLESS },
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
	"OnError=*",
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

static bool is_large_heap(const char *option)
{
	struct cause cause;
	uint64_t size;

	/* What the JVM reads and we do not, such as hexadecimal, may be large. */
	return size_parse(option + strcspn(option, "0123456789"), &size, &cause) < 0 ||
	       size > LARGE_HEAP;
}

static unsigned effect_of(const char *option)
{
	for (size_t i = 0; i < ARRAY_SIZE(rules); i++) {
		if (fnmatch(rules[i].pattern, option, 0) != 0)
			continue;
		if (rules[i].effect == HEAP_SIZE)
			return is_large_heap(option) ? LAYOUT : HARMLESS;
		return rules[i].effect;
	}
	return OBSTACLE;
}

static void note(const char **first, const char *option, unsigned applies)
{
	if (applies && !*first)
		*first = option;
}

int flags_read(const struct java_command *command, struct flags *flags)
{
	const char *option;

	for (size_t i = 0; (option = java_command_option(command, i)); i++) {
		unsigned effect = effect_of(option);

		note(&flags->cds, option, effect & CDS);
		note(&flags->obstacle, option, effect & OBSTACLE);
		note(&flags->in_doubt, option, (effect & IN_DOUBT) && !is_tuning(option));
		note(&flags->java_agent, option, effect & JAVA_AGENT);
		note(&flags->no_aot, option, effect & NO_AOT);
		note(&flags->no_layer, option, effect & NO_LAYER);
		if (((effect & (SHAPING | LAYOUT)) && strings_add(&flags->shaping, option) < 0) ||
		    ((effect & LAYOUT) && strings_add(&flags->layout, option) < 0))
			return -ENOMEM;
	}
	strings_sort(&flags->layout);
	return 0;
}

void flags_release(struct flags *flags)
{
	strings_release(&flags->shaping);
	strings_release(&flags->layout);
}
