/* The options of the commands that can work from files, and a session on either kind of fabric. */
#pragma once

#include "fabric/answers.h"
#include "store/stored_fabric.h"
#include "tools/session.h"

/* They fill a struct fabric_files. */
extern const struct option_spec offline_options[];

/*
 * Checks that the options go together. After --routes, operands are further files of routes, but
 * for the last few that the command wants; it returns those, or NULL for an error.
 */
char **offline_check(struct fabric_files *files, char **operands, unsigned wanted, GError **error);

void offline_clear(struct fabric_files *files);

/* Loads the files, or without any opens the local port and finds it. The witness may be NULL. */
bool session_start(struct session *session, const struct settings *settings,
		   const struct fabric_files *files, unsigned lanes, struct witness *witness,
		   GError **error);
