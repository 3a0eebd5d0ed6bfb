#include "tools/health_options.h"

#include "common/settings.h"
#include "tools/thresholds_file.h"

#define SETTING(member) .offset = offsetof(struct health_settings, member)

const struct option_spec health_options[] = {
	{"interval", 'i', "SECONDS", "sample twice: rising errors, load and congestion",
	 OPTION_TEXT, SETTING(interval)},
	{"threshold-file", 0, "FILE", "take the error thresholds from this file", OPTION_TEXT,
	 SETTING(thresholds_file)},
	{"mlx-epi", 0, "BOOLEAN", "ask Mellanox ports whether QDR is FDR10 (true)", OPTION_TEXT,
	 SETTING(mlx_epi), .config_key = "MLX_EPI"},
	{0},
};

bool health_settings_read(struct health_settings *settings, const struct fabric_files *files,
			  GError **error)
{
	const char *mlx_epi = settings->mlx_epi ? settings->mlx_epi : "true";

	if (settings->interval && fabric_files_first(files))
		return fail(error, STATUS_BAD_INPUT,
			    "--interval needs a live fabric; a snapshot keeps the one that it was "
			    "saved with");
	settings->skips_fdr10 = g_ascii_strcasecmp(mlx_epi, "true");
	if (settings->skips_fdr10 && g_ascii_strcasecmp(mlx_epi, "false"))
		return fail(error, STATUS_BAD_INPUT,
			    "--mlx-epi, or MLX_EPI in ibdiag.conf, is true or false, not \"%.80s\"",
			    mlx_epi);
	return interval_parse(settings->interval, &settings->interval_us, error) &&
	       thresholds_read(settings->thresholds_file, &settings->thresholds, error);
}

void health_settings_apply(const struct health_settings *settings, struct fabric *fabric)
{
	fabric->skips_fdr10 = settings->skips_fdr10;
	if (!fabric->is_stored)
		fabric->interval_us = settings->interval_us;
}
