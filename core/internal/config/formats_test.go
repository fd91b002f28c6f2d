package config_test

import _ "rowmill/core/internal/format/all" // a Recipe is valid only if its formats exist
