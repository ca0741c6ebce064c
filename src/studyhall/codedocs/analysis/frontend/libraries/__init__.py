"""What the functions of common libraries do, by their names."""

from studyhall.codedocs.analysis.frontend.libraries import general, react, stores, vue
from studyhall.codedocs.analysis.frontend.script.machine import Behaviour

LIBRARY: dict[str, Behaviour] = general.BEHAVIOURS | vue.BEHAVIOURS | react.BEHAVIOURS | stores.BEHAVIOURS
