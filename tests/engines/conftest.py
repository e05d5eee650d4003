from tests.library.conftest import installed

__all__ = ["installed"]
