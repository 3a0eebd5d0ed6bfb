#include "report/resample.h"

bool resample(struct health *health, struct fabric *fabric, struct progress *progress,
	      bool is_verbose, GError **error)
{
	if (is_verbose) {
		progress_erase(progress);
		complain("the first sample is taken");
	}
	if (!fabric->is_stored)
		progress_wait(progress, fabric->interval_us);
	return health_resample(health, fabric, error);
}
