"""The inspector: why did these frames fail, and what should change?"""
