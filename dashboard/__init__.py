"""The Dash app: pages, the address, actions, jobs, the server and the report."""
