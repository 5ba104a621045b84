"""What missing guards leave open, in the words that the user sees."""

READ = "reading your files, answers included"
WRITE = "changing your files"
METADATA = "changing the permissions and times of your files"
NETWORK = "using the network"
SOCKETS = "connecting to local sockets"
SIGNALS = "signalling your other processes"
OTHER_PROCESSES = "changing the limits and priority of your other processes"

EVERYTHING = (READ, WRITE, NETWORK, SIGNALS)
