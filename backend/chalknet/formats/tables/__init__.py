"""Reading a table: `sheets` finds its cells, `layout` its header and rows, `columns` its types."""
