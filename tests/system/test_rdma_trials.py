"""Both probes, where the host lets them down."""
import pytest

from lab.guest import RDMA_LAT, RDMA_MR_LAT
from rdma_support import PLAIN_ONLY, failed

pytestmark = [PLAIN_ONLY, pytest.mark.parametrize(
    "probe", [(RDMA_LAT, "--loopback", "-n", 5), (RDMA_MR_LAT, "-c", 5)], ids=["lat", "mr_lat"])]


def test_full_disk(guest, probe):
    failed(guest.start("sh", "-c", 'exec "$@" >/dev/full', "sh", *probe), 3, "No space left")


def test_closed_pipe(guest, probe):
    script = 'exec 3> >(true); wait $!; "$@" >&3'
    assert guest.run("bash", "-c", script, "bash", *probe).status in (3, 128 + 13)


def test_interrupt_claims_no_success(guest, probe):
    long_run = [*probe[:-1], "9m"]
    result = guest.run("timeout", "--preserve-status", "--signal=INT", 2,
                       "env", "--default-signal=INT", *long_run)
    assert result.status == 128 + 2


def test_no_permission_on_the_device(guest, probe):
    script = ('cp -a /dev/infiniband /run/shut-$$; chmod 0 /run/shut-$$/*;'
              'mount --bind /run/shut-$$ /dev/infiniband;'
              'exec setpriv --bounding-set=-dac_override,-dac_read_search "$@"')
    failed(guest.start("unshare", "--mount", "sh", "-ec", script, "sh", *probe), 3,
           "Permission denied")
