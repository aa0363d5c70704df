/* What the path of a jar's entry means to the JDK. */
#pragma once

#include "base/buffer.h"

#define JAR_VERSIONS "META-INF/versions/"
#define JAR_SERVICES "META-INF/services/"

/* Whether a class loads from PATH. If so, NAME is PATH less ".class". */
bool jar_path_is_class(struct span path, struct span *name);
/* The release of an entry under JAR_VERSIONS, with the rest of its path in REST; or 0. */
uint16_t jar_path_release(struct span path, struct span *rest);
/* Whether it is the pom.xml or the pom.properties that Maven leaves in a jar. */
bool jar_path_is_pom(struct span path);
/* Whether an entry at PATH makes the jar a signed one. */
bool jar_path_is_signature(struct span path);
/* Whether it has the certificates of a signature. */
bool jar_path_is_signature_block(struct span path);
