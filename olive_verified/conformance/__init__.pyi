from .api import check_command as check_command
from .api import check_functions as check_functions
from .api import check_script as check_script
from .api import conformance_tests as conformance_tests
from .report import Report as Report
from .report import Result as Result
