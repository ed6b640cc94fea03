"""The alignment lab's page, one module a tab."""
