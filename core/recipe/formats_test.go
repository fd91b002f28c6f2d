package recipe_test

import _ "rowmill/core/internal/format/all" // the choices of --from and --to
