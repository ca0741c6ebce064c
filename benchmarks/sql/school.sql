CREATE TABLE dept (id INT PRIMARY KEY, title VARCHAR(20) NOT NULL UNIQUE, budget DECIMAL(10, 2));
CREATE TABLE staff (
  id SERIAL PRIMARY KEY, name VARCHAR(20) NOT NULL, code CHAR(4), age INT CHECK (age > 0),
  pay DECIMAL(8, 2) DEFAULT 0, score FLOAT, born DATE, seen TIMESTAMP, active BOOLEAN, dept INT,
  FOREIGN KEY (dept) REFERENCES dept (id) ON DELETE SET NULL
);
CREATE TABLE marks (who INT, course VARCHAR(10), mark INT, PRIMARY KEY (who, course));
INSERT INTO dept VALUES (1, 'Sales', 1000.5), (2, 'IT', 300), (3, 'hr', NULL), (4, '研发部', 0.1);
INSERT INTO staff (name, code, age, pay, score, born, seen, active, dept) VALUES
  ('Ann Lee', 'A1', 30, 100.1, 1.5, '1994-01-31', '2024-02-29 08:30:00', TRUE, 1),
  ('bo', 'b22', 41, 200.2, 2.5, '1983-12-05', '2024-03-01 00:00:00', FALSE, 1),
  ('Bo', '7', 30, 33.335, NULL, '1994/7/4', '2023-12-31 23:59:59', TRUE, 2),
  ('张三', NULL, NULL, 0.3, 3.25, NULL, NULL, NULL, 2),
  ('Cy_5%', '0012', 25, NULL, 0.5, '2000-02-29', '2024-01-15', TRUE, NULL);
INSERT INTO marks VALUES (1, 'db', 90), (1, 'os', 75), (2, 'db', 75), (2, 'os', NULL), (3, 'db', 60), (1, 'ai', 61);
