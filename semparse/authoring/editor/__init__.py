"""The editor server. `server` speaks the protocol, and is the only module here that needs pygls.

Grammars are loaded and checked in other processes, which can be ended, and each sends back an `Index` of its names.
So a question about a name is answered from the latest index, whatever a check is doing.
"""
