-- Every amount of money is a whole number of cents.

CREATE TABLE accounts (
    id       BIGINT PRIMARY KEY CHECK (id > 0),
    user_id  BIGINT NOT NULL,
    group_id BIGINT NOT NULL,
    status   TEXT   NOT NULL DEFAULT 'open' CHECK (status IN ('open', 'frozen', 'closed')),
    balance  BIGINT NOT NULL
);

-- Write all of a period's rows in one transaction when it ends, and never change
-- them. Then every retry works out the same interest.
CREATE TABLE closing_balances (
    period     TEXT    NOT NULL,
    account_id BIGINT  NOT NULL REFERENCES accounts,
    balance    BIGINT  NOT NULL,
    rate       INTEGER NOT NULL, -- for a year, in hundredths of a percent
    PRIMARY KEY (period, account_id)
);

-- The key is a column of the payment, so neither can exist without the other.
-- Keep these rows for as long as anyone may rerun a batch.
CREATE TABLE payments (
    id              BIGINT GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    idempotency_key TEXT   UNIQUE, -- NULL for an empty key: two NULLs do not conflict
    period          TEXT   NOT NULL,
    account_id      BIGINT NOT NULL REFERENCES accounts,
    amount          BIGINT NOT NULL
);

CREATE TABLE failures (
    period          TEXT    NOT NULL,
    account_id      TEXT    NOT NULL, -- not a reference: an unknown account is a failure too
    reason          TEXT    NOT NULL,
    outcome_unknown BOOLEAN NOT NULL,
    PRIMARY KEY (period, account_id)
);
