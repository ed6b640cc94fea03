import sys

from pcs.cli import main

sys.exit(main())
