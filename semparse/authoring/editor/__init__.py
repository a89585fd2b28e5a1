"""The language server. `server` speaks the protocol, and is the only module here that needs pygls.

Grammars are loaded and checked in other processes, which can be ended, and each sends back a `SymbolTable`. A request
takes the name at its position from the document's syntax tree, and looks it up in the latest table.
"""
