/* A repository, seen as a system that has all its packages installed. */
#pragma once

#include "linkage/packages.h"
#include "repo/layout.h"
#include "repo/repository.h"

/* A zeroed one is closed. It must not move. */
struct repo_system {
	struct repository repository;
	struct layout layout;
};

/* If it holds uploads to another repository, its owner first sets the layout's BASE. */
int repo_system_open(const struct context *ctx, const char *database, struct repo_system *system);
/* Fills in PACKAGES, which has its root. It gives 0 or -ENOMEM. */
int repo_system_packages(const struct repo_system *system, struct packages *packages);
void repo_system_close(struct repo_system *system);
