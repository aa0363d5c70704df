#!/bin/sh
# In the APKBUILD:
#   triggers="jvmdb.trigger=/usr/share/java:/usr/share/java/*:/usr/lib/java:/usr/lib/java/*:/usr/lib/jni:/usr/lib/jvm:/usr/lib/jvm/*:/usr/share/jvmdb/conf.d"
#   install="jvmdb.pre-deinstall"
# The arguments are the directories that changed. jvmdb finds that out for itself.
jvmdb refresh --hook || true
